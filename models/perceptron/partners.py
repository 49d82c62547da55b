"""Each rule's partner, which has its terms and sentences."""

from .adaline_rule import Adaline
from .adaline_terms import AdalineTerms
from .blackboard import PerceptronBlackboard
from .classic_rule import Classic, ClassicByError
from .classic_terms import ClassicByErrorTerms, ClassicTerms
from .hebb_rule import Hebb
from .hebb_terms import HebbTerms
from .logistic_rule import Logistic
from .logistic_terms import LogisticTerms
from .rule import Rule
from .several_classes_rule import SeveralClasses
from .several_classes_terms import SeveralClassesTerms

PARTNERS: dict[type[Rule], type[PerceptronBlackboard]] = {
    Classic: ClassicTerms,
    ClassicByError: ClassicByErrorTerms,
    Hebb: HebbTerms,
    Adaline: AdalineTerms,
    Logistic: LogisticTerms,
    SeveralClasses: SeveralClassesTerms,
}
