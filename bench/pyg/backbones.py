"""Time Infomax and FPrompt steps on stock PyTorch Geometric layers, in each input form that they take.

The folder holds both models as backbones.ts wrote them. The last line printed is JSON: for each step and
form, the first losses, which must equal ours, and the median milliseconds of the later steps.
"""

import argparse
import itertools
import json
import statistics
import time
import warnings
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch_geometric import EdgeIndex
from torch_geometric.nn import GATConv, GINConv, SAGEConv
from torch_geometric.utils import remove_self_loops, to_torch_csr_tensor

LAYERS = {
    # The graph comes with its self-loops, so that they are not added again in every step.
    "gat": lambda inputs, width: GATConv(inputs, width, add_self_loops=False),
    "gin": lambda inputs, width: GINConv(
        nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width))
    ),
    "sage": SAGEConv,
}

# Each takes edges that are sorted by their target.
FORMS = {
    "csr": lambda edges, nodes: to_torch_csr_tensor(edges.flip(0), size=nodes, is_coalesced=True),
    "EdgeIndex": lambda edges, nodes: EdgeIndex(edges, sparse_size=(nodes, nodes), sort_order="col").fill_cache_(),
    "edge-index": lambda edges, nodes: edges,
}

# A form that is this many times slower than an earlier one, after its first step, is timed no further.
HOPELESS = 1.5


def read_model(folder, step):
    def revive(item):
        if "file" in item:
            array = torch.from_numpy(np.fromfile(folder / item["file"], dtype=item["type"]))
            return array if array.is_floating_point() else array.long()
        return item["values"].reshape(item["shape"]) if "shape" in item else item

    return json.loads((folder / f"{step}.json").read_text(), object_hook=revive)


def edges_of(graph, self_loops):
    targets = torch.repeat_interleave(graph["rowStart"].diff())
    edges = torch.stack([graph["columns"], targets])
    edges = edges[:, (targets * graph["columnCount"] + graph["columns"]).argsort()]
    return (edges if self_loops else remove_self_loops(edges)[0]).contiguous()


def load(module, weights, prefix, keys):
    """Our matrices are the transposes of PyTorch's."""
    state = module.state_dict()
    for ours, spellings in keys.items():
        theirs = next(key for key in spellings if key in state)
        state[theirs].copy_(weights[f"{prefix}.{ours}"].t().reshape(state[theirs].shape))
    return module


class Backbone(nn.Module):
    def __init__(self, model, form):
        super().__init__()
        kind, width = model["backbone"], model["width"]
        nodes, features = model["features"].shape
        self.graph = FORMS[form](edges_of(model["graph"], self_loops=kind == "gat"), nodes)
        self.convs = nn.ModuleList(
            load(LAYERS[kind](inputs, width), model["weights"], f"backbone.{i}", model["pygKeys"])
            for i, inputs in enumerate([features, width])
        )

    def forward(self, x):
        for conv in self.convs:
            x = F.leaky_relu(conv(x, self.graph))
        return x


def infomax(model, backbone):
    x, shuffles = model["features"], itertools.cycle(model["shuffles"])
    bilinear = nn.Parameter(model["weights"]["bilinear"].clone())

    def loss():
        real, shuffled = backbone(x), backbone(x.index_select(0, next(shuffles)))
        direction = bilinear @ real.mean(0).sigmoid()
        return (F.softplus(-(real @ direction)) + F.softplus(shuffled @ direction)).mean()

    return loss, [bilinear, *backbone.parameters()]


def fprompt(model, backbone):
    weights, width, labels = model["weights"], model["width"], model["labels"]
    backbone.requires_grad_(False)
    keys, tokens = (nn.Parameter(weights[f"prompts.{name}"].clone()) for name in ("keys", "tokens"))
    hidden, output = (
        load(nn.Linear(width, outputs), weights, f"adapter.{i}", {"weight": ["weight"], "bias": ["bias"]})
        for i, outputs in enumerate([width, len(weights["adapter.1.bias"])])
    )

    def logits(x):
        embedding = backbone(x).index_select(0, model["trainNodes"])
        return output(F.leaky_relu(hidden((embedding - weights["adapter.mean"]) * weights["adapter.scale"])))

    def loss():
        prompt = (model["features"] @ keys).softmax(1) @ tokens
        plain, shifted = logits(model["features"] + prompt), logits(model["counterfactual"] + prompt)
        return (
            F.cross_entropy(plain, labels)
            + model["lambda1"] * F.cross_entropy(shifted, labels)
            + model["lambda2"] * F.mse_loss(plain, shifted, reduction="sum") / len(labels)
        )

    return loss, [keys, tokens, *hidden.parameters(), *output.parameters()]


def train(loss, parameters, learning_rate):
    """Yields each step's loss and milliseconds."""
    optimiser = torch.optim.Adam(parameters, lr=learning_rate, fused=True)
    while True:
        start = time.perf_counter()
        optimiser.zero_grad()
        value = loss()
        value.backward()
        optimiser.step()
        yield value.item(), 1000 * (time.perf_counter() - start)


def time_forms(build, model, steps):
    results, best = {}, float("inf")
    for form in FORMS:
        training = train(*build(model, Backbone(model, form)), model["learningRate"])
        losses, times = map(list, zip(*itertools.islice(training, model["checkedSteps"])))
        if times[-1] < HOPELESS * best:
            times += [ms for _, ms in itertools.islice(training, steps - 1)]
        results[form] = {"losses": losses, "ms": statistics.median(times[1:])}
        best = min(best, results[form]["ms"])
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1)
    flags = parser.parse_args()
    warnings.filterwarnings("ignore")
    torch.set_num_threads(flags.threads)
    builders = {"infomax": infomax, "fprompt": fprompt}
    results = {
        step: time_forms(build, read_model(flags.folder, step), flags.steps) for step, build in builders.items()
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main()
