"""Forms of arrays, tuples and built-in functions that numba is quick to compile."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    make_attribute_wrapper,
    models,
    register_model,
)

from maze_tui.base.jit import NATIVE_WITHOUT_ALLOCATING, lightened, with_light_structures

MOST_FIELDS_PASSED = 4


class LightArray(types.Type):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"LightArray({item})")


@register_model(LightArray)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: LightArray) -> None:
        super().__init__(manager, kind, [("data", types.CPointer(kind.item)), ("size", types.intp)])


make_attribute_wrapper(LightArray, "size", "size")


class TupleAddress(types.Type):
    """A named tuple on the stack, which is passed on by its address."""

    def __init__(self, held: Any) -> None:
        self.held = held
        super().__init__(f"TupleAddress({held})")


@register_model(TupleAddress)
class _AddressModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: TupleAddress) -> None:
        super().__init__(manager, kind, manager.lookup(kind.held).get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):
    key = TupleAddress

    def generic_resolve(self, kind: TupleAddress, name: str) -> Any:
        return kind.held[kind.held.fields.index(name)] if name in kind.held.fields else None


@lower_getattr_generic(TupleAddress)
def _field(context: Any, builder: Any, kind: TupleAddress, value: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, value, 0, kind.held.fields.index(name)))


@infer_global(operator.getitem)
class _Get(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        array, index = arguments
        fits = isinstance(array, LightArray) and isinstance(index, types.Integer)
        return array.item(array, types.intp) if fits else None


@infer_global(operator.setitem)
class _Set(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        array, index, _ = arguments
        fits = isinstance(array, LightArray) and isinstance(index, types.Integer)
        return types.none(array, types.intp, array.item) if fits else None


def address_in(builder: Any, array: Any, index: Any) -> Any:
    return builder.gep(builder.extract_value(array, 0), [index], inbounds=True)


def _address(context: Any, builder: Any, array: Any, index: Any) -> Any:
    if context.enable_boundscheck:
        is_outside = builder.icmp_unsigned(">=", index, builder.extract_value(array, 1))
        with cgutils.if_unlikely(builder, is_outside):
            context.call_conv.return_user_exc(builder, IndexError, ("index out of range",))
    return address_in(builder, array, index)


@lower_builtin(operator.getitem, LightArray, types.intp)
def _get(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _address(context, builder, *arguments)
    return address if isinstance(signature.return_type, types.Record) else builder.load(address)


@lower_builtin(operator.setitem, LightArray, types.intp, types.Any)
def _set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.store(arguments[2], _address(context, builder, *arguments[:2]))
    return context.get_dummy_value()


def _light_type(kind: Any, own_numbers: bool = True) -> Any:
    """Without `own_numbers`, arrays of numbers are lightened only inside an inner tuple."""
    if isinstance(kind, types.BaseNamedTuple):
        parts = [_light_type(p, own_numbers or isinstance(p, types.BaseNamedTuple)) for p in kind]
        light = types.BaseTuple.from_types(parts, kind.instance_class)
        return TupleAddress(light) if own_numbers and len(parts) > MOST_FIELDS_PASSED else light
    if not (isinstance(kind, types.Array) and kind.ndim == 1 and kind.layout == "C"):
        return kind
    return LightArray(kind.dtype) if own_numbers or isinstance(kind.dtype, types.Record) else kind


def _converted(context: Any, builder: Any, value: Any, kind: Any, light: Any) -> Any:
    if kind == light:
        return value
    if isinstance(light, TupleAddress):
        held = _converted(context, builder, value, kind, light.held)
        return cgutils.alloca_once_value(builder, held)
    if isinstance(light, LightArray):
        array = context.make_array(kind)(context, builder, value)
        return cgutils.make_anonymous_struct(builder, [array.data, array.nitems])
    parts = zip(cgutils.unpack_tuple(builder, value), kind, light, strict=True)
    return context.make_tuple(builder, light, [_converted(context, builder, *p) for p in parts])


def _convert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _converted(context, builder, arguments[0], signature.args[0], signature.return_type)


@intrinsic
def _lightened(_: Any, structure: Any) -> Any:
    return _light_type(structure)(structure), _convert


@intrinsic
def _with_light_structures(_: Any, record: Any) -> Any:
    return _light_type(record, own_numbers=False)(record), _convert


def _extreme(comparison: str) -> Any:
    """`max` or `min` of two numbers, which numba would compile anew for each pair of types."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats = isinstance(signature.return_type, types.Float)
        compare, (first, second) = (
            builder.fcmp_ordered if floats else builder.icmp_signed,
            arguments,
        )
        return builder.select(compare(comparison, second, first), second, first)

    def choose(_: Any, first: Any, second: Any) -> Any:
        whole = isinstance(first, types.Integer) and isinstance(second, types.Integer)
        kind = types.int64 if whole else types.float64
        return kind(kind, kind), generate

    return intrinsic(choose)


QUICK_BUILT_INS = {
    "int": types.int64,
    "float": types.float64,
    "max": _extreme(">"),
    "min": _extreme("<"),
}
NATIVE_WITHOUT_ALLOCATING[lightened] = _lightened
NATIVE_WITHOUT_ALLOCATING[with_light_structures] = _with_light_structures
