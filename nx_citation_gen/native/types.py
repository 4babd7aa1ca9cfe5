"""The types of array that kernels take. Every array is contiguous, in C's order and the machine's byte order.

A kernel's arguments are annotated with these, with `int`, `float` and `bool`, or with named tuples of them all.
Each alternative in an argument's union, such as `Ageing | None`, is built as a variant of the kernel.
"""

from typing import Annotated, TypeAlias

from ..basics.parameters import Array

# The type of the items, and the number of dimensions.
Bools: TypeAlias = Annotated[Array, "bool", 1]
Int8s: TypeAlias = Annotated[Array, "int8", 1]
Int32s: TypeAlias = Annotated[Array, "int32", 1]
UInt32s: TypeAlias = Annotated[Array, "uint32", 1]
Int64s: TypeAlias = Annotated[Array, "int64", 1]
Float32s: TypeAlias = Annotated[Array, "float32", 1]
Floats: TypeAlias = Annotated[Array, "float64", 1]
Int64s2D: TypeAlias = Annotated[Array, "int64", 2]
Int64s3D: TypeAlias = Annotated[Array, "int64", 3]
Floats2D: TypeAlias = Annotated[Array, "float64", 2]
