"""Checks a batch of Chaum-Pedersen proofs, as an election verifier does.

Each shows that an ElGamal ciphertext (alpha, beta) = (g^r, key^r) encrypts zero, and keeps r secret.
"""

import hashlib
import secrets
from typing import NamedTuple

import modlane

P_BITS, Q_BITS = 2048, 256


class Proof(NamedTuple):
    alpha: int
    beta: int
    a: int  # g^nonce
    b: int  # key^nonce
    response: int


class Election:
    def __init__(self) -> None:
        self.q = modlane.generate_prime(Q_BITS)
        while not modlane.is_prime(p := 2 * self.q * secrets.randbits(P_BITS - Q_BITS) + 1):
            pass
        self.p = modlane.Modulus(p)
        self.g = modlane.FixedBase(self.p.powmod(2, (p - 1) // self.q), self.p, Q_BITS)
        self.key = modlane.FixedBase(self.g.powmod(secrets.randbelow(self.q)), self.p, Q_BITS)
        self.context = (p, self.q, self.g.powmod(1), self.key.powmod(1))

    def challenge(self, *numbers: int) -> int:
        digest = hashlib.sha512(" ".join(map(hex, self.context + numbers)).encode()).digest()
        return int.from_bytes(digest, "big") % self.q

    def prove(self) -> Proof:
        r, nonce = secrets.randbelow(self.q), secrets.randbelow(self.q)
        alpha, beta, a, b = (base.powmod(secret) for secret in (r, nonce) for base in (self.g, self.key))
        # nonce + challenge r, with no variable-time product or remainder of a secret.
        return Proof(
            alpha,
            beta,
            a,
            b,
            modlane.mulmod(nonce + modlane.mulmod(self.challenge(alpha, beta, a, b), r, self.q), 1, self.q),
        )

    def verify(self, proofs: list[Proof]) -> list[bool]:
        """Everything here is public."""
        alphas, betas, commits_a, commits_b, responses = zip(*proofs, strict=True)
        challenges = [self.challenge(*proof[:4]) for proof in proofs]
        responses = tuple(response % self.q for response in responses)
        checks = []
        for base, values, commits in [(self.g, alphas, commits_a), (self.key, betas, commits_b)]:
            checks.append([power == 1 for power in self.p.powmod_batch(values, self.q, vartime=True)])
            expected = map(self.p.mulmod, commits, self.p.powmod_batch(values, challenges, vartime=True))
            checks.append([x == y for x, y in zip(base.powmod_batch(responses, vartime=True), expected, strict=True)])
        return [all(outcomes) for outcomes in zip(*checks, strict=True)]


def main() -> None:
    election = Election()
    proofs = [election.prove() for _ in range(200)]
    proofs[17] = proofs[17]._replace(beta=election.p.mulmod(proofs[17].beta, election.g.powmod(1)))  # a vote of one
    failed = [index for index, is_valid in enumerate(election.verify(proofs)) if not is_valid]
    print(f"Checked {len(proofs)} proofs; these failed: {failed}")


if __name__ == "__main__":
    main()
