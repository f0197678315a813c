"""Writes the two Smol models as GGUF files. llama.cpp's own converter needs PyTorch, and conda-forge does not ship it.

to-gguf.py FOLDER downloads them from Hugging Face, and leaves vision.gguf, projector.gguf and text.gguf there.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  It teaches numpy the bfloat16 of the weights.
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

# The publisher cuts an image into up to 16 tiles. Four are as many as two cores can bear.
LONGEST_EDGE = 1024


def download(name):
    folder = Path(snapshot_download(name, allow_patterns=["*.json", "*.safetensors"], ignore_patterns=["*/*"]))
    read = lambda file: json.loads((folder / file).read_text())
    return read, load_file(folder / "model.safetensors")


def write(writer, tensors):
    for name, weights in tensors.items():
        weights = weights.astype(np.float32)
        if weights.ndim == 2 and "position_embd" not in name:
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(name, gguf.quants.quantize(weights, kind), raw_dtype=kind)
        else:
            writer.add_tensor(name, weights)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def renamed(tensors, arch, blocks):
    names = gguf.get_tensor_name_map(arch, blocks)
    return {names.get_name(name, try_suffixes=(".weight", ".bias")): each for name, each in tensors.items()}


def language_model(path, read, config, tensors, end):
    heads, groups = config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(groups)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    tokenizer = read("tokenizer.json")
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = {**tokenizer["model"]["vocab"], **special}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(ids["<|im_start|>"])
    writer.add_eos_token_id(ids[end])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read("tokenizer_config.json")["chat_template"])

    # llama.cpp rotates neighbouring pairs of a head's rows, where the checkpoint pairs its two halves.
    for name, weights in tensors.items():
        count = heads if "q_proj" in name else groups if "k_proj" in name else 0
        if count:
            tensors[name] = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    write(writer, renamed(tensors, gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]))


def projector(path, read, tensors):
    whole, processor = read("config.json"), read("preprocessor_config.json")
    config = whole["vision_config"]
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(whole["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(whole["scale_factor"])
    writer.add_vision_image_size(config["image_size"])
    writer.add_vision_preproc_image_size(LONGEST_EDGE)
    writer.add_vision_patch_size(config["patch_size"])
    writer.add_vision_embedding_length(config["hidden_size"])
    writer.add_vision_feed_forward_length(config["intermediate_size"])
    writer.add_vision_block_count(config["num_hidden_layers"])
    writer.add_vision_head_count(config["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(config["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean(processor["image_mean"])
    writer.add_vision_image_std(processor["image_std"])
    write(writer, renamed(tensors, gguf.MODEL_ARCH.MMPROJ, config["num_hidden_layers"]))


out = Path(sys.argv[1])
read, tensors = download("HuggingFaceTB/SmolVLM-500M-Instruct")
is_text = lambda name: "text_model" in name or name.startswith("lm_head")
text = {name.replace("text_model.", ""): each for name, each in tensors.items() if is_text(name)}
language_model(out / "vision.gguf", read, read("config.json")["text_config"], text, "<end_of_utterance>")
projector(out / "projector.gguf", read, {name: each for name, each in tensors.items() if not is_text(name)})
read, tensors = download("HuggingFaceTB/SmolLM2-135M-Instruct")
language_model(out / "text.gguf", read, read("config.json"), tensors, "<|im_end|>")
