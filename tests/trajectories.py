"""Trajectories, written step by step in the form that the gateway records."""

import json


class Script:
    def __init__(self):
        self.lines, self._heard = [{"type": "start", "version": 1}], []

    def _step(self, kind, **fields):
        self.lines.append({"type": kind, "at": 10.0 * len(self.lines), "seconds": 1.0, **fields})
        return self

    def call(self, name, arguments, result="", text=""):
        text_of = arguments if isinstance(arguments, str) else json.dumps(arguments)
        call = {"id": f"call_{len(self.lines)}", "name": name, "arguments": text_of}
        heard, self._heard = self._heard, [{"role": "tool", "text": result, "call_id": call["id"]}]
        output = {"text": text, "reasoning": "", "calls": [call]}
        used = {"input_tokens": 1000, "output_tokens": 100, "cost": 0.01}
        return self._step("model", model="gpt-x", input=heard, output=output, error=None, **used)

    def shell(self, command, result=""):
        return self.call("bash", {"command": command}, result)

    def callback(self, name, request="{}", reply="{}", status=200):
        path = f"/callbacks/{name}"
        return self._step(
            "callback", method="POST", path=path, request=request, reply=reply, status=status
        )

    def test(self, passed):
        self.shell("./kit test", "1 passed, 0 failed" if passed else "0 passed, 1 failed")
        return self.callback(
            "test", reply=json.dumps({"results": [{"name": "a", "passed": passed}]})
        )

    def write(self, folder):
        self.shell("./kit submit")
        lines = (f"{json.dumps(line)}\n" for line in self.lines)
        (folder / "trajectory.jsonl").write_text("".join(lines))
        return folder
