"""The process behind `generate`."""

import json
import sys
from pathlib import Path

from executorch.extension.llm.runner import GenerationConfig, TextLLMRunner

if __name__ == "__main__":
    model, tokenizer, output, count, *prompts = sys.argv[1:]
    runner = TextLLMRunner(model, tokenizer)
    config = GenerationConfig(max_new_tokens=int(count), temperature=0.0, echo=False)
    answers: list[list[str]] = [[] for _ in prompts]
    for prompt, answer in zip(prompts, answers, strict=True):
        runner.reset()
        runner.generate(prompt, config, answer.append)
    Path(output).write_text(json.dumps(answers))
