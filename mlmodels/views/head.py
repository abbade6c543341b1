"""From the features of a fruit's views to its scores."""

import torch
from torch import Tensor, nn

from mlmodels.registry.photos import CnnLstmOptions

_FAR = 1e4
_LEAST_SPREAD = 0.1  # of the typical one, so that a nearly dead feature is not magnified
_RIDGE, _SURE = 0.1, 7  # the penalty, and the lead in logits that stands for a certain class


def filled(features: Tensor, present: Tensor) -> Tensor:
    """A missing picture takes the mean of its modality's others, which moves neither means nor peaks."""
    weights = present[..., None]
    means = (features * weights).sum(1, keepdim=True) / weights.sum(1, keepdim=True).clamp(min=1)
    return torch.where(weights > 0, features, means)


def _over_views(views: Tensor, seen: Tensor) -> Tensor:
    mean = (views * seen[..., None]).sum(1) / seen.sum(1, keepdim=True)
    return torch.cat([mean, (views - _FAR * (1 - seen[..., None])).amax(1)], 1)


class Head(nn.Module):
    """Takes features (fruit, view, stream, feature) and which of them are present (fruit, view, stream).

    The study's head is an LSTM that reads the views once. The `ring` head reads them from every start and in
    both directions, and adds a linear score of each feature's mean and peak over the views.
    """

    centre: Tensor
    spread: Tensor

    def __init__(self, streams: int, width: int, outputs: int, options: CnnLstmOptions) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(streams, width))
        self.register_buffer("spread", torch.ones(streams, width))
        self.ring, hidden = options.head == "ring", options.hidden
        if self.ring:
            self.gain = (streams * width) ** -0.5
            self.narrow = nn.Linear(streams * width, hidden)
            self.direct = nn.Linear(2 * streams * width, outputs, bias=False)
            nn.init.zeros_(self.direct.weight)
        dropout = options.dropout if options.layers > 1 else 0
        self.lstm = nn.LSTM(
            hidden if self.ring else width, hidden, options.layers, batch_first=True, dropout=dropout
        )
        self.last = nn.Linear(hidden, outputs)

    def standardise_for(self, features: Tensor, present: Tensor) -> None:
        """Both list views, of many fruit."""
        for stream in range(len(self.centre)):
            spread, centre = torch.std_mean(features[:, stream][present[:, stream] > 0], 0, correction=0)
            self.centre[stream], self.spread[stream] = centre, spread + _LEAST_SPREAD * spread.mean() + 1e-30

    def forward(self, features: Tensor, present: Tensor) -> Tensor:
        views, seen = self._standardised(features, present), present.amax(2)
        if self.ring:
            return self.direct(_over_views(views, seen)) + self._around(self.narrow(views), seen)
        forwards = torch.ones_like(seen[:, :1])
        return self._read(views, seen, forwards - 1, forwards)[:, 0]

    @torch.no_grad()
    def average_with_ridge(self, features: Tensor, present: Tensor, wanted: Tensor) -> None:
        """Descent finds a defect that any one view may show, and ridge regression the faint trends of a few
        fruit. Being linear, it goes into the linear layer and costs nothing later."""
        pooled = _over_views(self._standardised(features, present), present.amax(2)).double()
        spread, centre = torch.std_mean(pooled, 0, correction=0)
        spread += _LEAST_SPREAD * spread.mean() + 1e-12
        pooled, wanted = (pooled - centre) / spread, wanted.double() * (_SURE if wanted.shape[1] > 1 else 1)
        gram = pooled @ pooled.T
        gram.diagonal().add_(_RIDGE * gram.diagonal().mean() + 1e-12)
        weights = torch.linalg.solve(gram, wanted - wanted.mean(0)).T @ pooled / spread
        self.direct.weight.lerp_(weights.float(), 0.5)
        self.last.bias.lerp_((wanted.mean(0) - weights @ centre).float(), 0.5)
        self.last.weight.mul_(0.5)

    def _standardised(self, features: Tensor, present: Tensor) -> Tensor:
        """Fruit, view, feature. To average two classifiers is one dense layer over both CNNs' last maps."""
        views = filled((features - self.centre) / self.spread, present)
        return views.flatten(2) * self.gain if self.ring else views.mean(2)

    def _around(self, views: Tensor, seen: Tensor) -> Tensor:
        count, ones = seen.sum(1, keepdim=True), torch.ones_like(seen)
        if self.training:  # one way round, drawn at random, teaches the same for less
            start, forwards = torch.rand_like(count) * count, torch.rand_like(count) < 0.5
            return self._read(views, seen, start.floor(), 2 * forwards.float() - 1)[:, 0]
        starts = torch.cat([ones.cumsum(1) - 1] * 2, 1)
        scores = self._read(views, seen, starts, torch.cat([ones, -ones], 1))
        return (scores * (starts < count).float()[..., None]).sum(1) / (2 * count)

    def _read(self, views: Tensor, seen: Tensor, starts: Tensor, directions: Tensor) -> Tensor:
        """Fruit, start, output: the LSTM's scores after one turn. It steps over missing views."""
        count, steps = seen.sum(1)[:, None, None], torch.ones_like(seen).cumsum(1)[:, None] - 1
        wanted = starts[..., None] + directions[..., None] * steps
        wanted = wanted - count * ((wanted + 0.5) / count).floor()
        picks = (wanted[..., None] == seen.cumsum(1)[:, None, None] - 1).float() * seen[:, None, None]
        turns = picks @ views[:, None]
        states = self.lstm(turns.flatten(0, 1))[0].reshape(*turns.shape[:3], -1)
        return self.last((states * (steps == count - 1).float()[..., None]).sum(2))
