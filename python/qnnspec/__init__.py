"""Compiles PyTorch models for Qualcomm's HTP, by calling the `qnnspec` program.

`qnnspec.executorch` does so inside ExecuTorch's own flow, and leaves unsupported ops on the CPU.
`qnnspec.llm` does so for a language model of `transformers`.
"""

from qnnspec._commands import check, compile, inspect, run, try_specs
from qnnspec._debug import DebugResult, Divergence, Layer, Output, debug
from qnnspec._errors import Error, InputError, SdkError, UnsupportedError
from qnnspec._eval import EvalResult, MetricScore, OutputScore, SampleScore, eval
from qnnspec._process import find_binary
from qnnspec._profile import LayerCost, ModuleCost, ProfileResult, profile
from qnnspec._results import (
    Candidate,
    CheckResult,
    CompiledMethod,
    CompileResult,
    InspectResult,
    Latency,
    Method,
    Needs,
    OnDevice,
    Override,
    Problem,
    Repair,
    Search,
    Seconds,
    TensorInfo,
    TryResult,
    Tuned,
    TunedForm,
    Verdict,
    Verification,
)
from qnnspec._socs import Soc

__all__ = [
    "Candidate",
    "CheckResult",
    "CompileResult",
    "CompiledMethod",
    "DebugResult",
    "Divergence",
    "Error",
    "EvalResult",
    "InputError",
    "InspectResult",
    "Latency",
    "Layer",
    "LayerCost",
    "Method",
    "MetricScore",
    "ModuleCost",
    "Needs",
    "OnDevice",
    "Output",
    "OutputScore",
    "Override",
    "Problem",
    "ProfileResult",
    "Repair",
    "SampleScore",
    "SdkError",
    "Search",
    "Seconds",
    "Soc",
    "TensorInfo",
    "TryResult",
    "Tuned",
    "TunedForm",
    "UnsupportedError",
    "Verdict",
    "Verification",
    "check",
    "compile",
    "debug",
    "eval",
    "find_binary",
    "inspect",
    "profile",
    "run",
    "try_specs",
]
