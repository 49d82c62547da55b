"""Each rule's partner, which has its terms and sentences."""

from models.perceptron.adaline_rule import Adaline
from models.perceptron.adaline_terms import AdalineTerms
from models.perceptron.blackboard import PerceptronBlackboard
from models.perceptron.classic_rule import Classic, ClassicByError
from models.perceptron.classic_terms import ClassicByErrorTerms, ClassicTerms
from models.perceptron.hebb_rule import Hebb
from models.perceptron.hebb_terms import HebbTerms
from models.perceptron.logistic_rule import Logistic
from models.perceptron.logistic_terms import LogisticTerms
from models.perceptron.rule import Rule
from models.perceptron.several_classes_rule import SeveralClasses
from models.perceptron.several_classes_terms import SeveralClassesTerms

PARTNERS: dict[type[Rule], type[PerceptronBlackboard]] = {
    Classic: ClassicTerms,
    ClassicByError: ClassicByErrorTerms,
    Hebb: HebbTerms,
    Adaline: AdalineTerms,
    Logistic: LogisticTerms,
    SeveralClasses: SeveralClassesTerms,
}
