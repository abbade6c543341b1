"""The successive projections algorithm: Araújo and others, Chemom. Intell. Lab. Syst. 57, 2001."""

import numpy as np

from mlmodels.cases import Progress
from mlmodels.chemometrics.findings import Trace
from mlmodels.chemometrics.least_squares import FoldProducts, inverse_spread
from mlmodels.chemometrics.operators import Floats, Indices
from mlmodels.chemometrics.rows import Rows

FEWEST_BANDS, MOST_BANDS = 5, 30
MOST_STARTS = 256  # on finer spectra, neighbouring starts give much the same chain
_STARTS_AT_ONCE = 16
_JITTER = 1e-11


def spa(rows: Rows, *, max_bands: int | None, progress: Progress) -> tuple[Indices, Trace]:
    """Grows a chain of least collinear bands from each start, and keeps the one that regresses best."""
    width = rows.spectra.shape[1]
    centred = rows.spectra - rows.spectra.mean(0, dtype=np.float64)
    scale = inverse_spread(np.square(centred).sum(0))
    scaled = centred * scale
    products = FoldProducts(scaled, rows.responses, rows.folds)
    usable = np.flatnonzero(scale) if scale.any() else np.arange(1)
    longest = max(1, min(max_bands or MOST_BANDS, 100, len(usable), int(products.training_rows.min()) - 2))
    starts = usable[:: -(-len(usable) // MOST_STARTS)]
    gram = scaled.T @ scaled
    held_out = np.stack([block.T @ block for block in products.held_out])
    chains, squares = [], []
    for first in range(0, len(starts), _STARTS_AT_ONCE):
        progress(first / len(starts), "Selecting bands by SPA")
        chains.append(_chains(gram, starts[first : first + _STARTS_AT_ONCE], longest))
        squares.append(_squared_errors(products.products, held_out, chains[-1], width))
    shortest = min(FEWEST_BANDS, longest)
    errors = np.sqrt(np.concatenate(squares).clip(0) / rows.responses.size)[:, shortest - 1 :]
    start, chosen = np.unravel_index(errors.argmin(), errors.shape)
    trace = Trace(
        band_counts=list(range(shortest, longest + 1)), rmsecv=errors.min(0).tolist(), chosen=int(chosen)
    )
    return np.sort(np.concatenate(chains)[start, : shortest + chosen]), trace


def _chains(gram: Floats, starts: Indices, length: int) -> Indices:
    """Projecting out a band is one step of a pivoted Cholesky factorisation, so it needs no spectra."""
    each = np.arange(len(starts))
    chains = np.empty((len(starts), length), np.int64)
    factors = np.zeros((len(starts), length, len(gram)))
    left = np.tile(np.where(gram.diagonal() > 0, gram.diagonal(), -np.inf), (len(starts), 1))
    for step in range(length):
        chains[:, step] = band = left.argmax(1) if step else starts
        projected = gram[band] - (factors[each, :step, band][:, None] @ factors[:, :step])[:, 0]
        length_left = left[each, band][:, None]
        factors[:, step] = projected * np.where(length_left > _JITTER, length_left, np.inf) ** -0.5
        left -= factors[:, step] ** 2
        left[each, band] = -np.inf
    return chains


def _squared_errors(training: Floats, held_out: Floats, chains: Indices, width: int) -> Floats:
    """(chains, length): the held-out error of a regression on the first 1, 2, ... bands of each chain."""
    length = chains.shape[1]
    square = np.s_[:, chains[:, :, None], chains[:, None, :]]
    side = np.s_[:, chains, width:]
    # The leading block of a triangular inverse is the inverse of the leading block: one serves every length.
    whiten = np.linalg.inv(np.linalg.cholesky(training[square] + _JITTER * np.eye(length)))
    slopes = whiten @ training[side]
    pairs = (whiten @ held_out[square] @ whiten.mT) * (slopes @ slopes.mT)
    gains = 2 * (slopes * (whiten @ held_out[side])).sum(-1) - (np.tril(pairs) + np.tril(pairs, -1)).sum(-1)
    return np.einsum("fii->", held_out[:, width:, width:]) - gains.sum(0).cumsum(-1)
