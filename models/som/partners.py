"""Each rule has a partner, which gives its terms and sentences."""

from .batch_rule import BatchRule
from .batch_terms import BatchTerms
from .blackboard import SomBlackboard
from .lvq_rule import LvqRule
from .lvq_terms import LvqTerms
from .online_rule import OnlineRule
from .online_terms import OnlineTerms
from .rule import Rule

PARTNERS: dict[type[Rule], type[SomBlackboard]] = {
    OnlineRule: OnlineTerms,
    BatchRule: BatchTerms,
    LvqRule: LvqTerms,
}
