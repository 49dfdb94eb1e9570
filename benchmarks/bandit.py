"""The selector's learner beside Vowpal Wabbit and LinUCB, on digits played as a bandit."""

from statistics import mean, stdev

import numpy as np
import vowpalwabbit
from sklearn.datasets import load_digits
from sklearn.preprocessing import scale

from orrin.core.selection.learner import Context, Learner

ARMS = 10
SEEDS = range(10)


class Selector:
    """One learner for each arm, scored by value plus exploration as in the loop."""

    def __init__(self, random: np.random.Generator) -> None:
        self.random, self.learners, self.step = random, [Learner() for _ in range(ARMS)], 0

    def choose(self, features: np.ndarray) -> int:
        self.context = Context.of({f"pixel {i}": float(x) for i, x in enumerate(features)})
        estimates = [learner.estimate(self.context) for learner in self.learners]
        return max(
            self.random.permutation(ARMS),
            key=lambda arm: estimates[arm].value + estimates[arm].exploration,
        )

    def learn(self, arm: int, reward: float) -> None:
        self.step += 1
        self.learners[arm].learn(self.step, self.context, reward)


class LinUCB:
    """Disjoint models with an intercept (Li et al., 2010)."""

    def __init__(self, random: np.random.Generator, alpha: float) -> None:
        self.random, self.alpha = random, alpha
        self.inverses, self.sums = np.array([np.eye(65)] * ARMS), np.zeros((ARMS, 65))

    def choose(self, features: np.ndarray) -> int:
        self.x = np.append(features, 1)
        gains = self.inverses @ self.x
        scores = (gains * self.sums).sum(axis=1) + self.alpha * np.sqrt(gains @ self.x)
        return max(self.random.permutation(ARMS), key=scores.__getitem__)

    def learn(self, arm: int, reward: float) -> None:
        gain = self.inverses[arm] @ self.x
        self.inverses[arm] -= np.outer(gain, gain) / (1 + gain @ self.x)
        self.sums[arm] += reward * self.x


class VowpalWabbit:
    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        self.model = vowpalwabbit.Workspace("--cb_explore_adf --squarecb -q sa --quiet")

    def choose(self, features: np.ndarray) -> int:
        shared = "shared |s " + " ".join(f"p{i}:{x:.4f}" for i, x in enumerate(features))
        self.lines = [shared, *(f"|a arm{arm}" for arm in range(ARMS))]
        self.chances = np.array(self.model.predict(self.lines))
        return self.random.choice(ARMS, p=self.chances / self.chances.sum())

    def learn(self, arm: int, reward: float) -> None:
        self.lines[arm + 1] = f"0:{-reward}:{self.chances[arm]} {self.lines[arm + 1]}"
        self.model.learn(self.lines)


def play(make, features: np.ndarray, labels: np.ndarray, seed: int, *, permuted: bool) -> float:
    random = np.random.default_rng(seed)
    order, relabelling = random.permutation(len(labels)), random.permutation(ARMS)
    player, total = make(random), 0.0
    for step, row in enumerate(order):
        right = relabelling[labels[row]] if permuted and step >= len(order) // 2 else labels[row]
        arm = player.choose(features[row])
        player.learn(arm, float(arm == right))
        total += float(arm == right)
    return total / len(order)


def main() -> None:
    features, labels = load_digits(return_X_y=True)
    features = scale(features)
    players = {
        "Orrin": Selector,
        "Vowpal Wabbit": VowpalWabbit,
        **{f"LinUCB, alpha {a}": lambda r, a=a: LinUCB(r, a) for a in (0.1, 0.3, 1.0)},
    }
    print(f"{'Mean reward':<20}{'steady':>16}{'permuted':>16}")
    for name, make in players.items():
        runs = [[play(make, features, labels, s, permuted=p) for s in SEEDS] for p in (False, True)]
        print(f"{name:<20}" + "".join(f"{mean(r):>8.3f} ± {stdev(r):.3f}" for r in runs))


if __name__ == "__main__":
    main()
