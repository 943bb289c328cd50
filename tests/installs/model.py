"""A mock of the Gemini API and of OpenAI's Responses API, whose model gives the lesson and nothing else."""

import json

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from tests.installs import lesson


def _stream(*events):
    return Response("".join(f"data: {json.dumps(event)}\n\n" for event in events), media_type="text/event-stream")


class MockModel:
    def __init__(self):
        self.results = []  # of the tools, as the client showed them to the model

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        if request.url.path.endswith(":streamGenerateContent"):
            response = self._gemini(await request.json())
        elif request.url.path.endswith("/responses"):
            response = self._openai(await request.json())
        else:
            response = JSONResponse({}, 404)
        await response(scope, receive, send)

    def _gemini(self, body):
        parts = [part for turn in body["contents"] for part in turn["parts"]]
        self.results = [json.dumps(part["functionResponse"]) for part in parts if "functionResponse" in part]
        part = {"text": lesson.PRAISE}
        if call := lesson.next_call(self.results):
            offered = [each["name"] for group in body["tools"] for each in group["functionDeclarations"]]
            (name,) = [each for each in offered if each.endswith(f"tutor_{call[0]}")]
            part = {"functionCall": {"name": name, "args": call[1]}}
        return _stream({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})

    def _openai(self, body):
        self.results = [json.dumps(each["output"]) for each in body["input"] if each["type"] == "function_call_output"]
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": lesson.PRAISE}]}
        if call := lesson.next_call(self.results):
            (group,) = [each for each in body["tools"] if "tutor" in each.get("name", "")]
            (name,) = [each["name"] for each in group["tools"] if each["name"] == call[0]]
            item = {
                "type": "function_call",
                "call_id": f"call{len(self.results)}",
                "namespace": group["name"],
                "name": name,
                "arguments": json.dumps(call[1]),
            }
        response = {"id": f"response{len(self.results)}"}
        return _stream(
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        )
