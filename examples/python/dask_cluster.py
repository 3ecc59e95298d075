"""Powers on a Dask cluster. The fixed base travels by value, and each worker builds its own table for its own CPU."""

import secrets

from distributed import Client

import modlane


def main() -> None:
    group = modlane.dh.Group.named("ffdhe2048")
    base = modlane.FixedBase(group.g, group.p, 256)
    parts = [[secrets.randbits(256) for _ in range(500)] for _ in range(8)]
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:  # type: ignore[no-untyped-call]
        results = client.gather(client.map(base.powmod_batch, parts))
    if results != [modlane.powmod_batch(group.g, part, group.p) for part in parts]:
        raise SystemExit("the workers' results differ")
    print(f"2 workers computed {sum(map(len, results))} powers")


if __name__ == "__main__":
    main()
