"""Fits src/judge/weights.json to the features that the release binary logs. eval/README.md has the steps."""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from labelled import ROOT, Labels, lay_out, reflect, sources

Array = NDArray[np.float64]
WEIGHTS = ROOT / "src/judge/weights.json"
HIDDEN, MEMBERS, STEPS, FOLDS = 8, 5, 300, 5
# The precision that each threshold must reach on workspaces that its network was not fitted to.
PRECISION = {"rules": 0.88, "local": 0.80}
# The share of the shortlisted true pairs that the gate must let through.
GATE_RECALL = 0.98


@dataclass
class Data:
    """Rows of features in bags: one bag for each note and entry, true if any of its rows shows the conflict."""

    rows: Array
    starts: NDArray[np.int64]
    bags: list[tuple[int, str, str]]
    truth: Array

    def subset(self, keep: list[bool]) -> "Data":
        sizes = np.diff(np.append(self.starts, len(self.rows)))
        starts = np.cumsum(np.append(0, sizes[keep]))[:-1]
        bags = [bag for bag, is_kept in zip(self.bags, keep, strict=True) if is_kept]
        return Data(self.rows[np.repeat(keep, sizes)], starts, bags, self.truth[keep])


@dataclass
class Network:
    """As in src/judge/fitted.rs. Every row of weights ends with its bias."""

    linear: Array
    hidden: Array
    output: Array

    def logits(self, rows: Array) -> Array:
        rows = np.hstack([rows, np.ones((len(rows), 1))])
        return np.asarray(rows @ self.linear + np.maximum(rows @ self.hidden.T, 0) @ self.output)


def collect(stage: str) -> tuple[Data, list[Labels]]:
    bags: dict[tuple[int, str, str], list[list[float]]] = defaultdict(list)
    labels = []
    for at, source in enumerate(sources("base", "tune")):
        folder = ROOT / "target/eval" / f"{source.parent.name}-{source.stem}"
        labels.append(lay_out(source, folder))
        _, log = reflect(folder, labels[at], "rules" if stage == "rules" else "local", log="trace")
        for row in (json.loads(line[line.index("{") :]) for line in log.splitlines() if " TRACE " in line):
            if row["stage"] == stage:
                bags[at, row["entry"], row["note"]].append(row["features"])
    truth = np.array([float(note in labels[at].conflicts.get(entry, ())) for at, entry, note in bags])
    starts = np.cumsum([0] + [len(rows) for rows in bags.values()])[:-1]
    return Data(np.array([row for rows in bags.values() for row in rows]), starts, list(bags), truth), labels


def fit_member(rows: Array, data: Data, decay: float, seed: int) -> list[Array]:
    """Adam on the log loss of each bag's best row."""
    random = np.random.default_rng(seed)
    width = rows.shape[1]
    weights = [np.zeros(width), random.normal(0, 0.1, (HIDDEN, width)), random.normal(0, 0.3, HIDDEN)]
    weights[0][-1] = -3
    moments = [[np.zeros_like(part), np.zeros_like(part)] for part in weights]
    bag_of = np.repeat(np.arange(len(data.starts)), np.diff(np.append(data.starts, len(rows))))
    best = rows[data.starts]
    for step in range(1, STEPS + 1):
        if step % 10 == 0:
            scores = rows @ weights[0] + np.maximum(rows @ weights[1].T, 0) @ weights[2]
            best = rows[np.lexsort((-scores, bag_of))[data.starts]]
        active = np.maximum(best @ weights[1].T, 0)
        error = 1 / (1 + np.exp(-(best @ weights[0] + active @ weights[2]))) - data.truth
        slopes = [best.T @ error, ((active > 0) * weights[2] * error[:, None]).T @ best, active.T @ error]
        for part, slope, moment in zip(weights, slopes, moments, strict=True):
            slope = slope + decay * part
            slope[-1] -= decay * part[-1] if part is weights[0] else 0
            moment[0] = 0.9 * moment[0] + 0.1 * slope
            moment[1] = 0.99 * moment[1] + 0.01 * slope**2
            part -= 0.03 * moment[0] / (1 - 0.9**step) / (np.sqrt(moment[1] / (1 - 0.99**step)) + 1e-8)
    return weights


def fit(data: Data, decay: float) -> Network:
    """The mean of several networks, as one wider network on unscaled features."""
    mean, spread = data.rows.mean(0), np.maximum(data.rows.std(0), 0.3)
    rows = np.hstack([(data.rows - mean) / spread, np.ones((len(data.rows), 1))])
    members = [fit_member(rows, data, decay, seed) for seed in range(MEMBERS)]

    def unscaled(weights: Array) -> Array:
        scaled = weights[:, :-1] / spread
        return np.hstack([scaled, (weights[:, -1] - scaled @ mean)[:, None]])

    linear = unscaled(np.mean([member[0] for member in members], axis=0)[None])[0]
    hidden = unscaled(np.vstack([member[1] for member in members]))
    output = np.concatenate([member[2] for member in members]) / MEMBERS
    return Network(linear, hidden[np.abs(output) > 1e-3], output[np.abs(output) > 1e-3])


def held_out(data: Data, decay: float) -> Array:
    """Each bag's probability under a network that was fitted without its workspace."""
    scores = np.zeros(len(data.bags))
    for fold in range(FOLDS):
        is_held = [bag[0] % FOLDS == fold for bag in data.bags]
        network, held = fit(data.subset([not held for held in is_held]), decay), data.subset(is_held)
        scores[is_held] = np.maximum.reduceat(network.logits(held.rows), held.starts)
    return np.asarray(1 / (1 + np.exp(-scores)))


def measure(data: Data, scores: Array, labels: list[Labels], threshold: float) -> tuple[float, float]:
    """Precision and F1 by target, where each note counts against its best entry."""
    taken, evidence = set(), defaultdict(list)
    for at in np.argsort(-scores)[: int((scores >= threshold).sum())]:
        workspace, entry, note = data.bags[at]
        if (workspace, note) not in taken or scores[at] >= 0.9:
            taken.add((workspace, note))
            evidence[workspace, entry].append(data.truth[at])
    right = sum(2 * sum(found) >= len(found) for found in evidence.values())
    return right / max(1, len(evidence)), 2 * right / (len(evidence) + sum(len(one.conflicts) for one in labels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=["rules", "gate", "local"])
    parser.add_argument("--decay", type=float, default=20, help="how hard weights are pulled to zero")
    arguments = parser.parse_args()
    data, labels = collect(arguments.stage)
    scores = held_out(data, arguments.decay)
    reached = {bag[:2] for bag, is_true in zip(data.bags, data.truth, strict=True) if is_true}
    print(f"{len(data.bags)} pairs hold {len(reached)} of {sum(len(one.conflicts) for one in labels)} targets")
    table = {float(step): measure(data, scores, labels, float(step)) for step in np.arange(20, 96, 2) / 100}
    if arguments.stage == "gate":
        threshold = float(np.quantile(scores[data.truth == 1], 1 - GATE_RECALL))
    else:
        precise = [step for step in table if table[step][0] >= PRECISION[arguments.stage]]
        threshold = max(precise, key=lambda step: table[step][1], default=0.95)
    precision, f1 = measure(data, scores, labels, threshold)
    best = max(row[1] for row in table.values())
    print(f"cross-validated: threshold {threshold:.3f}, precision {precision:.2f}, F1 {f1:.2f}; best F1 {best:.3f}")
    network, weights = fit(data, arguments.decay), json.loads(WEIGHTS.read_text())
    weights[arguments.stage] = {name: np.round(part, 4).tolist() for name, part in vars(network).items()}
    weights[arguments.stage]["threshold"] = round(threshold, 4)
    WEIGHTS.write_text(json.dumps(weights, separators=(",", ":")).replace("],", "],\n") + "\n")


if __name__ == "__main__":
    main()
