"""Each rule has a partner, which gives its terms and sentences."""

from typing import Any

from models.som.batch_rule import BatchRule
from models.som.batch_terms import BatchTerms
from models.som.blackboard import SomBlackboard
from models.som.learner import Som
from models.som.lvq_rule import LvqRule
from models.som.lvq_terms import LvqTerms
from models.som.online_rule import OnlineRule
from models.som.online_terms import OnlineTerms
from models.som.rule import Rule

PARTNERS: dict[type[Rule], type[SomBlackboard]] = {
    OnlineRule: OnlineTerms,
    BatchRule: BatchTerms,
    LvqRule: LvqTerms,
}


class SomWorking(SomBlackboard):
    """Making one of these gives the partner of the learner's rule."""

    def __new__(cls, learner: Som, *step: Any) -> Any:
        return PARTNERS[type(learner.rule)](learner, *step)
