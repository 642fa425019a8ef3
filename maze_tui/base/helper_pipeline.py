"""Compiling a helper only as far as its caller needs.

numba would optimise each helper and turn it into machine code, and then do both again inside each
function that calls it. Leaving that to the outermost function takes a third off the wait. The
methods overridden here are not public, so a later numba than we have tried goes its usual way.
"""

from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

LATEST_TRIED = (0, 68)


class _WithoutEnvironments:
    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def set_env(self, name: str, environment: object) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)


class _LinkedLater(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        # With no machine code, there is nowhere to note the function's Python environment.
        return _WithoutEnvironments(self._codegen)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class HelperCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        if numba.version_info.short <= LATEST_TRIED:
            self.state.library = _LinkedLater(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
