"""What earlier questions teach: plans to reuse with other values, and examples for the model."""

from fidara_tools.planning.learning.examples import Example, nearest_examples
from fidara_tools.planning.learning.shapes import plan_of_same_shape, shape_of

__all__ = ["Example", "nearest_examples", "plan_of_same_shape", "shape_of"]
