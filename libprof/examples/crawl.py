import asyncio

import libprof


@libprof.zone
def parse(page: str) -> int:
    return len(page.split())


async def fetch(number: int) -> None:
    with libprof.zone("fetch"):
        await asyncio.sleep(0.01)
        libprof.counter("words", parse("word " * number))


async def main() -> None:
    for _ in range(3):
        await asyncio.gather(*map(fetch, range(10)))
        libprof.iteration()


asyncio.run(main())
if stats := libprof.query("fetch/parse"):
    print(f"{stats.count} pages, {stats.mean:.0f} ns each")
