"""How people usually tag a folder with SigLIP 2: Pillow and transformers, in batches.

It is given every advantage that costs it nothing: it loads the image half alone, and is handed its
keywords' embeddings.
"""

import sys
from pathlib import Path

import torch
from PIL import Image
from transformers import AutoImageProcessor, SiglipVisionModel

BATCH = 8


def main(folder: str, repository: str, revision: str, threads: str) -> None:
    torch.set_num_threads(int(threads))
    model = SiglipVisionModel.from_pretrained(repository, revision=revision)
    processor = AutoImageProcessor.from_pretrained(repository, revision=revision)
    keywords = torch.randn(3000, model.config.hidden_size)
    paths = sorted(Path(folder).glob("*.jpg"))
    for start in range(0, len(paths), BATCH):
        images = [Image.open(path).convert("RGB") for path in paths[start : start + BATCH]]
        with torch.inference_mode():
            embeddings = model(**processor(images=images, return_tensors="pt")).pooler_output
        for row in (embeddings @ keywords.T).topk(5).indices:
            print(row.tolist())


if __name__ == "__main__":
    main(*sys.argv[1:])
