"""Asks SmolLM2-135M-Instruct a question, through ExecuTorch's runner on the emulator.

python chat.py OUT_DIR "What is the capital of France?"
"""

import argparse
from pathlib import Path

from transformers import AutoTokenizer

from qnnspec.llm import export, generate

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def main(folder: Path, question: str, model: str = MODEL) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    compiled = export(model, folder / "chat.pte", soc="SM8750", precision="w8a16", max_seq_len=128)
    # Each token of the prompt takes the emulator as long as one of the answer.
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": question}]
    tokenizer = AutoTokenizer.from_pretrained(model)
    prompt = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    (answer,) = generate(compiled, [str(prompt)], tokens=12)
    return "".join(answer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes chat.pte, and prints its answer.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("question")
    print(main(**vars(parser.parse_args())))
