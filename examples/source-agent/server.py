from agents import Runner
from fastapi import FastAPI

from agent import support

app = FastAPI()


@app.post("/chat")
async def chat(message: str):
    return (await Runner.run(support, message)).final_output
