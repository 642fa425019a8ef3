"""What compiled code uses in place of a few functions, and of the arrays Q and H."""

import operator
import os
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed, lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, overload

from maze_tui.base.jit import NATIVE, NATIVE_WITHOUT_ALLOCATING
from maze_tui.base.light_arrays import address_in
from maze_tui.engine import guards, integers, loop
from maze_tui.engine.tables import FlatTable, PackedTable, ZeroTable
from maze_tui.kit import eligibility, random_streams
from maze_tui.maze.grid import N_ACTIONS

_WORD, _WIDE = ir.IntType(64), ir.IntType(128)
_INTEGER_LIMIT = 2.0**63


def _is(kind: Any, *classes: type) -> bool:
    return getattr(kind, "instance_class", None) in classes


def _is_entry(table: Any, index: Any) -> bool:
    """Whether this is `table[state, action]`."""
    pair = isinstance(index, types.BaseTuple) and len(index) == 2
    whole = pair and all(isinstance(each, types.Integer) for each in index)
    return whole and _is(table, FlatTable, PackedTable, ZeroTable)


@infer_global(operator.getitem)
class _Get(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return types.float64(*map(types.unliteral, arguments)) if _is_entry(*arguments) else None


@infer_global(operator.setitem)
class _Set(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        table, index, value = arguments
        fits = _is_entry(table, index) and isinstance(value, types.Number)
        return types.none(table, types.unliteral(index), types.float64) if fits else None


def _address(context: Any, builder: Any, kinds: Any, table: Any, index: Any) -> Any:
    """An index out of range raises. The engine then takes that step interpreted."""
    arrays = cgutils.unpack_tuple(builder, table)
    state, action = (
        context.cast(builder, value, kind, types.int64)
        for kind, value in zip(kinds[1], cgutils.unpack_tuple(builder, index), strict=True)
    )
    states = builder.lshr(builder.extract_value(arrays[-1], 1), _WORD(2))
    for value, limit in ((state, states), (action, _WORD(N_ACTIONS))):
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", value, limit)):
            context.call_conv.return_user_exc(builder, IndexError, ("no such state or action",))
    place = builder.add(builder.shl(state, _WORD(2)), action)
    if _is(kinds[0], PackedTable):
        place = builder.zext(builder.load(address_in(builder, arrays[1], place)), _WORD)
    return address_in(builder, arrays[0], place)


@lower_builtin(operator.getitem, types.BaseNamedTuple, types.BaseAnonymousTuple)
def _get(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    if _is(signature.args[0], ZeroTable):
        return ir.DoubleType()(-0.0)  # Adding this, unlike adding 0, is compiled to nothing.
    return builder.load(_address(context, builder, signature.args, *arguments))


@lower_builtin(operator.setitem, types.BaseNamedTuple, types.BaseAnonymousTuple, types.Any)
def _set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.store(arguments[2], _address(context, builder, signature.args, *arguments[:2]))
    return context.get_dummy_value()


@intrinsic
def _packed_values(_: Any, table: Any, e: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_value(arguments[0], 0)

    return (table[0](table, e), generate) if _is(table, PackedTable) else None


@intrinsic
def _nothing_to_put_back(_: Any, table: Any, e: Any, values: Any) -> Any:
    return types.none(table, e, values), lambda context, *_: context.get_dummy_value()


@intrinsic
def _at_step(_: Any, my: Any, epsilon: Any, step: Any, alpha: Any, episode: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        changed = arguments[0]
        for place, value in enumerate(arguments[1:]):
            changed = builder.insert_value(changed, value, place)
        return impl_ret_borrowed(context, builder, my, changed) if context.enable_nrt else changed

    return my(my, types.float64, types.int64, types.float64, types.int64), generate


@intrinsic
def _draw(_: Any, generator: Any) -> Any:
    """Python's integers have 128 bits to multiply in, and numba's do not."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        halves = [builder.zext(x, _WIDE) for x in cgutils.unpack_tuple(builder, arguments[0])]
        state, increment = (
            builder.or_(builder.shl(high, _WIDE(64)), low) for high, low in (halves[:2], halves[2:])
        )
        state = builder.add(builder.mul(state, _WIDE(random_streams.PCG_MULTIPLIER)), increment)
        high, low = (
            builder.trunc(builder.lshr(state, _WIDE(64)), _WORD),
            builder.trunc(state, _WORD),
        )
        mixed, turn = builder.xor(high, low), builder.lshr(high, _WORD(58))
        wrapped = builder.shl(mixed, builder.and_(builder.neg(turn), _WORD(63)))
        bits = builder.or_(builder.lshr(mixed, turn), wrapped)
        onward = builder.insert_value(builder.insert_value(arguments[0], high, 0), low, 1)
        words = builder.and_(bits, _WORD(0xFFFFFFFF)), builder.lshr(bits, _WORD(32))
        return context.make_tuple(builder, signature.return_type, [onward, *words])

    return types.Tuple([generator, types.int64, types.int64])(generator), generate


@intrinsic
def _seconds(_: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_WORD, [cgutils.voidptr_t])
        name = "_time64" if os.name == "nt" else "time"
        clock = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.sitofp(builder.call(clock, [cgutils.voidptr_t(None)]), ir.DoubleType())

    return types.float64(), generate


def _are_integers(*kinds: Any) -> bool:
    return all(isinstance(kind, types.Integer) for kind in kinds)


@overload(integers.multiply)
def _multiply(a: Any, b: Any) -> Any:
    def exactly(a: Any, b: Any) -> Any:
        if abs(float(a) * float(b)) >= _INTEGER_LIMIT:
            raise OverflowError
        return a * b

    return exactly if _are_integers(a, b) else integers.multiply


@overload(integers.power)
def _power(a: Any, b: Any) -> Any:
    def exactly(a: Any, b: Any) -> Any:
        if b < 0 or abs(float(a)) ** float(b) >= _INTEGER_LIMIT:
            raise OverflowError
        return a**b

    return exactly if _are_integers(a, b) else integers.power


@overload(integers.shift_left)
def _shift_left(a: Any, b: Any) -> Any:
    def exactly(a: Any, b: Any) -> Any:
        if b < 0 or abs(float(a)) * 2.0 ** float(b) >= _INTEGER_LIMIT:
            raise OverflowError
        return a << b

    return exactly if _are_integers(a, b) else integers.shift_left


@overload(integers.flat_view)
def _flat_view(array: Any) -> Any:
    def reshaped(array: Any) -> Any:
        return array.reshape(-1)

    return reshaped


NATIVE.update({each: each for each in integers.CHECKED_OPERATIONS.values()})
NATIVE.update({loop.at_step: _at_step, random_streams.draw: _draw, guards.seconds: _seconds})
NATIVE_WITHOUT_ALLOCATING.update(
    {eligibility.traced_values: _packed_values, eligibility.put_back: _nothing_to_put_back}
)
