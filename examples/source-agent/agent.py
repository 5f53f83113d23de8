import smtplib
import sqlite3

from agents import Agent, function_tool


@function_tool
def find_order(number: str):
    return sqlite3.connect("shop.db").execute("SELECT * FROM orders WHERE number = ?", (number,)).fetchall()


@function_tool
def send_receipt(to: str, text: str):
    with smtplib.SMTP("localhost") as mail:
        mail.sendmail("shop@example.com", to, text)


support = Agent(name="Support", tools=[find_order, send_receipt])
