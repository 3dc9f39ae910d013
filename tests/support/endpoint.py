"""What a stand-in for a model's endpoint is asked, and answers."""

from aiohttp import web
from pydantic import BaseModel

from fidara_core import Prompt

PROMPT = Prompt("test", "Reply in JSON.", ["What is six times seven?"])
GOOD = '{"answer": 42}'


class Sum(BaseModel):
    answer: int
    title: str = ""


def completion(content=GOOD, finish="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    return web.json_response({"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 3}})


def refusal(message, status=400, headers=None):
    return web.json_response({"error": {"message": message}}, status=status, headers=headers)


def format_of(body):
    return body.get("response_format", {}).get("type")
