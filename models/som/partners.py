"""Each rule has a partner, which gives its terms and sentences."""

from models.som.batch_rule import BatchRule
from models.som.batch_terms import BatchTerms
from models.som.blackboard import SomBlackboard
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
