import subprocess

from fastapi import FastAPI
from openai import OpenAI

app = FastAPI()
client = OpenAI()


def search_logs(term: str) -> str:
    command = f"grep -r -e {term} /var/log/shop"
    result = subprocess.run(command, shell=True, capture_output=True, text=True)
    return result.stdout


@app.post("/diagnose")
def diagnose(complaint: str):
    prompt = f"Give one word to search the logs for: {complaint}"
    reply = client.responses.create(model="gpt-5-mini", input=prompt)
    return {"matches": len(search_logs(reply.output_text).splitlines())}
