"""Stafford's (2003) Model 1: Cohen's architecture, retrained to rest at a low salience."""

from functools import lru_cache
from itertools import islice

from bgswitch.agent.front_ends import two_pathways as net
from bgswitch.agent.front_ends.network import StroopNetwork, Wiring
from bgswitch.common.parameters import chosen, published

SHIFT = 2.2
RESTING = 0.1


class Model1(StroopNetwork):
    """Two pathways with no inhibition between responses: the selector settles the conflict."""

    name = "model-1"

    bias: float = published(-4.0, -10, 0, "hidden bias", tune=(-6, -2.5))
    epochs: int = chosen(12, 0, 100_000, "length of training: until all is answered in 280 ms")
    learning_rate: float = chosen(0.5, 0, 10, "step of backpropagation")
    word_practice: int = published(net.WORDS_PER_COLOUR, 0, 100, "words read for each ink named")

    def wiring(self, colours: int) -> Wiring:
        return _wiring(colours, self.epochs, self.learning_rate, self.word_practice, self.bias)


@lru_cache(maxsize=64)
def _wiring(colours: int, epochs: int, rate: float, word_practice: int, bias: float) -> Wiring:
    shown = net.patterns(2, (1, word_practice))
    training = net.epochs(net.untrained(2, SHIFT), shown, rate, off=RESTING)
    trained = next(islice(training, epochs, None))
    return net.widened(trained, colours).wiring(extra_bias=bias - net.BIAS)
