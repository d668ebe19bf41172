"""What a practitioner would use in fprompt's place: LightGBM, made fair afterwards.

It reads a table with the columns `label`, `group` and `part`, and writes a score and a decision for each row. Given links,
it also tries the neighbours' means as features, and keeps them if the validation loss falls. A second model estimates each
person's group. Scores are shifted along that estimate until the parity gap on the validation rows is within the limit,
which is the best rule among those that do not read the group.
"""

import argparse
from typing import NamedTuple

import lightgbm
import numpy as np
import pandas as pd
from scipy import sparse

MOST_TREES = 2000
PATIENCE = 50
MANY_ROWS = 25_000
SHIFTS = np.concatenate([[0], np.geomspace(1e-3, 30, 120)])


class Fit(NamedTuple):
    features: pd.DataFrame
    probabilities: np.ndarray
    validation_loss: float


def with_link_means(features: pd.DataFrame, edge_file: str) -> pd.DataFrame:
    """Adds every column's mean over one hop and over two, the degree, and the neighbours' mean degree."""
    ends = pd.read_csv(edge_file, sep=" ", header=None).to_numpy().T
    one_way = sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(len(features), len(features)))
    links = (one_way + one_way.T).tocsr()
    degrees = links.sum(axis=1)
    average = sparse.diags_array(1 / np.maximum(degrees, 1)) @ links
    numbers = pd.get_dummies(features).astype(float)
    one_hop = average @ numbers.fillna(numbers.mean()).to_numpy()
    means = np.column_stack([one_hop, average @ one_hop, degrees, average @ degrees])
    return pd.concat([features, pd.DataFrame(means).add_prefix("link")], axis=1)


def fit(features: pd.DataFrame, target: np.ndarray, train: np.ndarray, validation: np.ndarray, flags: argparse.Namespace) -> Fit:
    settings = {
        "objective": "binary",
        "learning_rate": 0.05,
        "num_leaves": 15 if train.sum() < MANY_ROWS else 63,
        "feature_fraction": 0.7,
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
        "num_threads": flags.threads,
        "seed": flags.seed,
        "verbose": -1,
    }
    # LightGBM refuses some characters in a column's name.
    numbered = features.set_axis(range(features.shape[1]), axis=1)
    model = lightgbm.train(
        settings,
        lightgbm.Dataset(numbered[train], target[train]),
        MOST_TREES,
        [lightgbm.Dataset(numbered[validation], target[validation])],
        callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)],
    )
    return Fit(features, model.predict(numbered, num_threads=flags.threads), model.best_score["valid_0"]["binary_logloss"])


def decide(scores: np.ndarray, membership: np.ndarray, groups: np.ndarray, judged: np.ndarray, flags: argparse.Namespace) -> np.ndarray:
    """Decides at the least shift whose gap on the judged rows meets the limit, or else at the one that comes nearest."""
    first, second = judged & (groups == 0), judged & (groups == 1)
    share = second.sum() / (first | second).sum()
    leaning = (1 - membership) / (1 - share) - membership / share

    def approvals(shift: float) -> np.ndarray:
        shifted = scores - shift * leaning
        return shifted > np.quantile(shifted[judged], 1 - flags.approve)

    def gap(approved: np.ndarray) -> float:
        return approved[first].mean() - approved[second].mean()

    nearest = approvals(0)
    for shift in np.sign(gap(nearest)) * SHIFTS:
        approved = approvals(shift)
        if abs(gap(approved)) <= flags.max_parity_gap:
            return approved
        if abs(gap(approved)) < abs(gap(nearest)):
            nearest = approved
    return nearest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", required=True)
    parser.add_argument("--edges")
    parser.add_argument("--approve", type=float, required=True)
    parser.add_argument("--max-parity-gap", type=float, required=True)
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--seed", type=int, help="by default, LightGBM's own seeds")
    parser.add_argument("--out", required=True)
    flags = parser.parse_args()

    table = pd.read_csv(flags.nodes)
    labels = table["label"].fillna(-1).to_numpy()
    groups = table["group"].astype("category").cat.codes.to_numpy()
    train, validation = (table["part"].eq(part).to_numpy() for part in ("train", "val"))
    features = table.drop(columns=["label", "group", "part"])
    features = features.astype(dict.fromkeys(features.select_dtypes(exclude="number"), "category"))

    candidates = [features, with_link_means(features, flags.edges)] if flags.edges else [features]
    best = min((fit(each, labels, train, validation, flags) for each in candidates), key=lambda each: each.validation_loss)
    known = groups >= 0
    membership = fit(best.features, groups, train & known, validation & known, flags).probabilities
    approved = decide(best.probabilities, membership, groups, validation, flags)
    pd.DataFrame({"score": best.probabilities, "prediction": approved.astype(int)}).to_csv(flags.out, index=False)


if __name__ == "__main__":
    main()
