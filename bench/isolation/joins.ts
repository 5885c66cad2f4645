// A worker that posts joins all at once, and answers with how many were granted. On the players'
// thread, that would make them late.
const scope = self as unknown as Pick<Worker, "postMessage" | "onmessage">;

scope.onmessage = async ({ data }: MessageEvent<{ url: string; bodies: string[] }>) => {
  const granted = await Promise.all(data.bodies.map(async (body) => {
    const response = await fetch(`${data.url}/join`, { method: "POST", body });
    await response.body?.cancel();
    return response.ok;
  }));
  scope.postMessage(granted.filter(Boolean).length);
};
