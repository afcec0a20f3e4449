"""The requests that the page makes."""

import io
import json

import soundfile


class RefusedError(Exception):
    """Its text is the error's code."""


def as_file(samples, kind="WAV", rate=16_000):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format=kind)
    return file.getvalue()


class PanelClient:
    def __init__(self, person, open_socket, http):
        self.person = person
        self.open_socket = open_socket
        self.http = http

    async def ask(self, name, **fields):
        if name != "profiles":
            fields["entry_id"] = self.person.entry.entry_id
        # A jump of the test's clock would time an older socket out.
        self.socket = await self.open_socket()
        await self.socket.send_json_auto_id({"type": f"own_words/{name}", **fields})
        while (answer := await self.socket.receive_json())["type"] != "result":
            pass
        if not answer["success"]:
            raise RefusedError(answer["error"]["code"])
        await self.person.house.settle()
        return answer["result"]

    async def request(self, method, path, **options):
        url = f"/api/own_words/{self.person.entry.entry_id}/{path}"
        response = await self.http.request(method, url, **options)
        if response.status == 400:
            raise RefusedError((await response.json())["code"])
        if not response.ok:
            raise RefusedError(str(response.status))
        return response

    async def take(self, data, frame=None):
        query = {"frame": json.dumps(frame and dict(frame))}
        response = await self.request("post", "take", data=data, params=query)
        await self.person.house.settle()
        return await response.json()

    async def export(self):
        return await (await self.request("get", "export")).read()

    async def upload(self, data):
        return await (await self.request("post", "upload", data=data)).json()

    async def import_(self, data):
        plan = await self.upload(data)
        matches = {one["key"]: one["match"] for one in plan["devices"] if one["match"]}
        return await self.ask("import", token=plan["token"], devices=matches)
