"""Choosing between the CPU and a GPU, on a stand-in for ONNX Runtime."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from phototagger.features.siglip import runtime

CUDA, DIRECTML = "CUDAExecutionProvider", "DmlExecutionProvider"
ON_THE_CPU, ON_THE_GPU = [1.0, 0.0], [np.cos(0.01), np.sin(0.01)]


@dataclass
class Device:
    result: object
    seconds: float = 1
    load_error: Exception | None = None
    has_driver: bool = True


@pytest.fixture
def choose(monkeypatch):
    def choose(gpus):
        devices, clock = {**gpus, runtime.CPU: Device(ON_THE_CPU, seconds=10)}, [0]

        def session(graph, options, providers, **_):
            device = devices[providers[0]]
            if device.load_error:
                raise device.load_error

            def run(*_):
                clock[0] += device.seconds
                result = device.result() if callable(device.result) else device.result
                return [np.array([result], np.float32)]

            active = providers if device.has_driver else [runtime.CPU]
            return SimpleNamespace(run=run, get_providers=lambda: active)

        library = Mock(InferenceSession=session, get_available_providers=lambda: list(devices))
        monkeypatch.setitem(sys.modules, "onnxruntime", library)
        monkeypatch.setattr(runtime, "perf_counter", lambda: clock[0])
        return runtime.BestDevice(Path("encoder.onnx"), 1, {})

    return choose


def result(device):
    return pytest.approx(device.run({})[0].tolist())


def test_without_a_gpu_there_is_nothing_to_say(choose):
    device = choose({"AzureExecutionProvider": Device(ON_THE_GPU)})
    assert (result(device), device.notice) == (ON_THE_CPU, None)


def test_a_gpu_that_agrees_with_the_cpu_is_used(choose):
    device = choose({CUDA: Device(ON_THE_GPU)})
    assert (result(device), device.notice) == (ON_THE_GPU, None)


@pytest.mark.parametrize(
    ("gpu", "cause"),
    [
        (Device([0.8, 0.6]), "differs from the CPU's (cosine 0.80)"),
        (Device([np.nan, 0]), "not a number"),
        (Device(ON_THE_GPU, seconds=11), "slower"),
        (Device(ON_THE_GPU, has_driver=False), "driver"),
        (Device(ON_THE_GPU, load_error=RuntimeError("no cuDNN\nat line 5")), "no cuDNN."),
        (Device(Mock(side_effect=RuntimeError("out of memory"))), "out of memory"),
    ],
)
def test_a_gpu_that_fails_its_trial_is_passed_over_with_the_cause(choose, gpu, cause):
    device = choose({CUDA: gpu})
    assert result(device) == ON_THE_CPU
    assert "CUDA" in device.notice
    assert cause in device.notice


def test_the_next_gpu_is_tried(choose):
    device = choose({CUDA: Device([0, 1]), DIRECTML: Device(ON_THE_GPU)})
    assert (result(device), device.notice) == (ON_THE_GPU, None)


def test_a_gpu_that_fails_in_mid_run_loses_no_photo(choose):
    gpu = Device(ON_THE_GPU)
    device = choose({DIRECTML: gpu})
    gpu.result = Mock(side_effect=RuntimeError("device removed"))
    assert [result(device), result(device)] == [ON_THE_CPU, ON_THE_CPU]
    assert gpu.result.call_count == 1
    assert "device removed" in device.notice


def test_a_caller_that_finds_the_gpu_busy_uses_the_cpu(choose):
    gpu, meanwhile = Device(ON_THE_GPU), []
    device = choose({DIRECTML: gpu})
    gpu.result = lambda: meanwhile.append(result(device)) or ON_THE_GPU
    assert (result(device), meanwhile) == (ON_THE_GPU, [ON_THE_CPU])


def test_the_runtimes_telemetry_is_turned_off(choose, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    choose({})
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
    assert sys.modules["onnxruntime"].disable_telemetry_events.called
