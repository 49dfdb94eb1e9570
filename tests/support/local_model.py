"""A real, small language model, served by llama.cpp's `llama-server`."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download
from platformdirs import user_cache_path

from support.live import eventually

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


@contextmanager
def serving(folder):
    """Yields the base URL. Decoding is greedy, so the replies repeat."""
    server = shutil.which("llama-server")
    assert server, "this test needs llama.cpp's llama-server on the PATH"
    log = folder / "llama-server.log"
    options = "--host 127.0.0.1 --port 0 --ctx-size 4096 --parallel 1 --threads 1 --temp 0"
    with log.open("w") as stream:
        command = [server, "--model", model_file(), *options.split()]
        process = subprocess.Popen(command, stdout=stream, stderr=stream)
    try:

        def address():
            assert process.poll() is None, log.read_text()
            return re.search(r"listening on (http://127\.0\.0\.1:\d+)", log.read_text())

        yield f"{eventually(address, seconds=300)[1]}/v1"
    finally:
        process.kill()
        process.wait()


def model_file():
    """The publisher's weights as GGUF, converted once and kept in the user's cache."""
    path = user_cache_path("orrin-tests", ensure_exists=True) / "smollm2-135m-instruct.gguf"
    if not path.exists():
        draft = path.with_suffix(".new")
        _convert(Path(snapshot_download(REPOSITORY, allow_patterns=_FILES)), draft)
        draft.replace(path)
    return path


def _convert(source, target):
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, source, config)
    _add_weights(writer, source, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer, source, config):
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    template = json.loads((source / "tokenizer_config.json").read_bytes())["chat_template"]
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {each["content"] for each in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def _add_weights(writer, source, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in sorted(safetensors.deserialize((source / _FILES[1]).read_bytes())):
        # bfloat16 is the top half of a float32.
        halves = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        weights = (halves.astype(np.uint32) << 16).view(np.float32)
        if count := heads.get(name.split(".")[-2]):
            # The rotary embedding pairs a head's two halves there, and its neighbours here.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2)
            weights = weights.reshape(tensor["shape"])
        kind = np.float16 if weights.ndim == 2 else np.float32
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weights.astype(kind))
