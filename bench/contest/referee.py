"""Splits one data set, runs fprompt and the peer on the same files, and prints each side's figures as JSON.

The figures come from the files that the two sides wrote, by scikit-learn, so that neither marks its own work.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

# fprompt's exit status when it wrote its files but missed the limit.
LIMIT_MISSED = 3
# Added to a split's seed, to train on that split a second time.
OTHER_SEED = 1000


def file_in(folder: Path, name: str) -> Path | None:
    return next((path for path in (folder / name, folder / f"{name}.gz") if path.exists()), None)


def split(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Half of the labelled rows train, a quarter validate and a quarter test."""
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(table["label"].notna()))
    half, three_quarters = len(shuffled) // 2, len(shuffled) * 3 // 4
    parts = np.full(len(table), "", dtype=object)
    parts[shuffled[:half]] = "train"
    parts[shuffled[half:three_quarters]] = "val"
    parts[shuffled[three_quarters:]] = "test"
    return table.assign(part=parts)


class Match:
    """Both sides on one split. Each run returns its output's test rows, and the seconds that its process took."""

    def __init__(self, table: pd.DataFrame, edges: Path | None, work: Path, flags: argparse.Namespace):
        self.work, self.flags = work, flags
        self.is_test = table["part"].eq("test").to_numpy()
        self.test = table[self.is_test]
        self.approve = round(table["label"][~self.is_test].mean(), 4)
        table.to_csv(work / "nodes.csv", index=False)
        self.shared = ["--nodes", work / "nodes.csv", "--approve", self.approve, "--threads", flags.threads]
        if edges:
            self.shared += ["--edges", edges]

    def fprompt(self, seed: int, limit: float) -> tuple[pd.DataFrame, float]:
        out = self.work / "fprompt"
        roles = ["--label", "label", "--sensitive", "group", "--split", "part"]
        words = [*self.flags.command, "train", *roles, "--seed", seed, "--max-parity-gap", limit, "--out", out]
        return self.run(words, out / "predictions.csv")

    def peer(self, *more: object) -> tuple[pd.DataFrame, float]:
        out = self.work / "peer.csv"
        script = Path(__file__).with_name("peer.py")
        return self.run([sys.executable, script, "--max-parity-gap", self.flags.limit, "--out", out, *more], out)

    def run(self, words: list, output: Path) -> tuple[pd.DataFrame, float]:
        start = time.perf_counter()
        process = subprocess.run([str(word) for word in words + self.shared], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if process.returncode not in (0, LIMIT_MISSED):
            sys.exit(f"{words[1]} failed:\n{process.stderr}")
        return pd.read_csv(output)[self.is_test], seconds

    def figures(self, scores: pd.Series, approved: pd.Series, seconds: float) -> dict[str, float]:
        labels = self.test["label"].astype(int)
        rates = approved.groupby(self.test["group"]).mean()
        return {
            "auc": 100 * roc_auc_score(labels, scores),
            "balancedAccuracy": 100 * balanced_accuracy_score(labels, approved),
            "gap": 100 * (rates.max() - rates.min()),
            "shareError": 100 * abs(approved.mean() - self.approve),
            "seconds": seconds,
        }


def flipped(first: pd.DataFrame, second: pd.DataFrame) -> float:
    return 100 * first["prediction"].ne(second["prediction"]).mean()


def play(match: Match, seed: int, counts_flips: bool) -> dict[str, dict[str, float]]:
    limit = match.flags.limit
    theirs, their_seconds = match.peer()
    # The peer's scores are those from before its shift, so ours are those of a model with no limit.
    unlimited, _ = match.fprompt(seed, 1)
    ours, our_seconds = match.fprompt(seed, limit)
    sides = {
        "fprompt": match.figures(unlimited["score"], ours["prediction"], our_seconds),
        "peer": match.figures(theirs["score"], theirs["prediction"], their_seconds),
    }
    if counts_flips:
        sides["fprompt"]["flips"] = flipped(ours, match.fprompt(seed + OTHER_SEED, limit)[0])
        sides["peer"]["flips"] = flipped(theirs, match.peer("--seed", seed + OTHER_SEED)[0])
    return sides


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--command", nargs="+", required=True, help="the words that start fprompt")
    parser.add_argument("--seeds", nargs="+", type=int, required=True)
    parser.add_argument("--limit", type=float, required=True)
    parser.add_argument("--threads", type=int, required=True)
    flags = parser.parse_args()
    warnings.simplefilter("ignore", pd.errors.PerformanceWarning)

    nodes, edges = file_in(flags.folder, "nodes.csv"), file_in(flags.folder, "edges.txt")
    if not nodes:
        sys.exit(f"{flags.folder} holds neither nodes.csv nor nodes.csv.gz.")
    table = pd.read_csv(nodes, dtype={"label": "Int64", "group": str})
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if edges:
            # Neither side's time includes unpacking.
            pd.read_csv(edges, sep=" ", header=None).to_csv(work / "edges.txt", sep=" ", header=False, index=False)
            edges = work / "edges.txt"
        splits = [play(Match(split(table, seed), edges, work, flags), seed, seed == flags.seeds[0]) for seed in flags.seeds]
    print(json.dumps({side: pd.DataFrame([each[side] for each in splits]).mean().to_dict() for side in splits[0]}))


if __name__ == "__main__":
    main()
