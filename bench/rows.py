"""What is compared, and the ratio that each row should reach."""

from dataclasses import dataclass

BATCH = 64
IN_BETWEEN_SHARE = 0.95  # of the lower target on either side


@dataclass(frozen=True)
class Series:
    title: str
    operation: str
    jobs: int
    targets: dict[int, tuple[float, float]]  # by bits: with IFMA, and with AVX2 and ADX
    other_sizes: tuple[int, ...]
    against: tuple[str, ...] = ()  # the entrants that the target is about, if not every peer

    def sizes(self) -> list[int]:
        return sorted([*self.targets, *self.other_sizes])

    def target(self, bits: int, *, has_ifma: bool) -> float | None:
        targets = {size: pair[not has_ifma] for size, pair in self.targets.items()}
        if not targets or bits in targets or not min(targets) < bits < max(targets):
            return targets.get(bits)
        below, above = max(size for size in targets if size < bits), min(size for size in targets if size > bits)
        return round(IN_BETWEEN_SHARE * min(targets[below], targets[above]), 3)


POWER = Series(
    "One power",
    "power",
    1,
    {
        256: (1.2, 1.1),
        512: (1.2, 1.1),
        1024: (2.5, 1.15),
        2048: (5, 1.4),
        3072: (5, 1.5),
        4096: (5, 1.5),
        8192: (4, 1.3),
    },
    (320, 384, 521, 640, 700, 768, 900, 1050, 1200, 1536, 1800, 2100, 2560, 3500, 4200, 6000, 16384),
)
POWERS = Series(
    "Batch of powers",
    "power",
    BATCH,
    {256: (4, 1.4), 512: (4, 1.4), 1024: (1.15, 1.9), 2048: (1.3, 1.9), 3072: (1.5, 2.1), 4096: (1.5, 2.1)},
    (384, 700, 1200, 1536, 2560),
)
RSA_SIZES = (2048, 3072, 4096)
SIGNATURE = Series("One RSA private operation", "rsa-private", 1, dict.fromkeys(RSA_SIZES, (2.1, 1.5)), (2560, 3584))
SIGNATURES = Series(
    "Batch of RSA private operations",
    "rsa-private",
    BATCH,
    {2048: (1.05, 1.8), 3072: (1.5, 2), 4096: (1.5, 2)},
    (2560,),
)
VERIFICATION = Series("One RSA public operation", "rsa-public", 1, dict.fromkeys(RSA_SIZES, (3, 1.2)), (2560, 3584))
CORE_SERIES = (POWER, POWERS, SIGNATURE, SIGNATURES, VERIFICATION)
VERIFICATIONS = Series("Batch of RSA public operations", "rsa-public", BATCH, {}, RSA_SIZES)
APART = "modlane-apart"
ALL_SERIES = (
    *CORE_SERIES,
    VERIFICATIONS,
    Series("New RSA key, against OpenSSL", "rsa-keygen", 1, {2048: (3, 1.5)}, (), ("openssl",)),
    Series("Fixed base, against GMP", "fixed-base", 1, {4096: (15, 6)}, (2048,), ("gmp", "gmp-mulx")),
    Series("Product of two powers, against our two", "product", 1, {2048: (1.5, 1.5)}, (4096,), (APART,)),
    Series("ffdhe secret, against OpenSSL", "dh", 1, {2048: (3, 1.1)}, (3072, 4096), ("openssl",)),
)
