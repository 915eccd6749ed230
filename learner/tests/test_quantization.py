"""The conversion to INT8, and faults planted in the files that it wrote."""

import json
import shutil

import peft
import pytest
import torch
import transformers
from gymsmith_learner.calls import InputError
from gymsmith_learner.quantization import check, convert
from gymsmith_learner.tiny import create_tiny_model
from safetensors.torch import load_file, save_file

TEXT = "On Monday the baker sold 3 lamps at the mill, and on Friday the pilot hid 7 maps under the bridge."
UP = "model.layers.1.mlp.up_proj"
DOWN = "model.layers.0.mlp.down_proj"


def edit_tensors(folder, change):
    tensors = load_file(folder / "model.safetensors")
    change(tensors)
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


def converted(source, out, ignore=()):
    convert(str(source), str(out), list(ignore))
    return check(str(source), str(out), TEXT)


def faults(result):
    return {tensor["name"]: tensor["fault"] for tensor in result["tensors"] if tensor["fault"]}


def add_outliers(tensors):
    """As pretrained models have: one channel of one layer's input dwarfs the rest. And a row that is never used."""
    tensors["model.layers.0.mlp.up_proj.weight"][5] *= 300
    tensors[f"{DOWN}.weight"][:, 5] /= 300
    tensors[f"{UP}.weight"][9] = 0


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    create_tiny_model(str(folder), [TEXT], 1, layers=2, width=64, vocabulary=280, context=128, phrases=0)
    edit_tensors(folder, add_outliers)
    return folder


@pytest.fixture(scope="module")
def sound(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    return folder, converted(source, folder)


def test_the_files_are_w8a8_as_servers_read_it(source, sound):
    folder, result = sound
    config = json.loads((folder / "config.json").read_text())["quantization_config"]
    (group,) = config["config_groups"].values()
    assert [config[key] for key in ("quant_method", "format", "quantization_status", "ignore")] == [
        *("compressed-tensors", "int-quantized", "compressed"),
        ["lm_head"],
    ]
    keys = ("num_bits", "type", "symmetric", "strategy", "dynamic")
    assert [group["weights"][key] for key in keys] == [8, "int", True, "channel", False]
    assert [group["input_activations"][key] for key in keys] == [8, "int", True, "token", True]

    tensors, original = load_file(folder / "model.safetensors"), load_file(source / "model.safetensors")
    assert tensors.keys() - original.keys() == {f"{name}_scale" for name in original if "_proj" in name}
    assert (tensors[f"{UP}.weight"].dtype, tensors[f"{UP}.weight_scale"].shape) == (torch.int8, (192, 1))
    restored = tensors[f"{UP}.weight"] * tensors[f"{UP}.weight_scale"]
    assert torch.dist(restored, original[f"{UP}.weight"]) < 0.01 * restored.norm()
    assert transformers.AutoTokenizer.from_pretrained(folder).chat_template
    assert faults(result) == {}
    assert 0 < result["kl"] < 0.01


def test_one_tolerance_could_not_do_what_the_floors_do(source, sound, tmp_path):
    """A sound layer with an outlier is further off than a faulty one without."""
    noisy = next(tensor for tensor in sound[1]["tensors"] if tensor["name"] == f"{DOWN}.weight")
    shutil.copytree(sound[0], tmp_path, dirs_exist_ok=True)
    edit_tensors(tmp_path, lambda tensors: tensors[f"{UP}.weight_scale"].mul_(1.05))
    (faulty,) = (tensor for tensor in check(str(source), str(tmp_path), TEXT)["tensors"] if tensor["fault"])
    assert faulty["name"] == f"{UP}.weight"
    assert faulty["rounding"] + 8 * faulty["floor"] < faulty["error"] < noisy["error"]


@pytest.mark.parametrize(
    ("name", "plant", "said"),
    [
        (f"{UP}.weight_scale", lambda scale: scale[17].mul_(1.02), "1 of 192 rows are off, row 17 by"),
        (f"{DOWN}.weight_scale", lambda scale: scale.copy_(scale.roll(1)), "rows are off"),
        (f"{UP}.weight_scale", lambda scale: scale[3].fill_(float("nan")), "row 3 by inf"),
        (f"{UP}.weight", lambda weight: weight[40, 2].bitwise_xor_(4), "row 40"),
        ("model.norm.weight", lambda weight: weight[0].add_(0.01), "differs from the original"),
    ],
)
def test_a_planted_fault_is_named_and_nothing_else_is(source, sound, tmp_path, name, plant, said):
    shutil.copytree(sound[0], tmp_path, dirs_exist_ok=True)
    edit_tensors(tmp_path, lambda tensors: plant(tensors[name]))
    result = check(str(source), str(tmp_path), TEXT)
    ((named, fault),) = faults(result).items()
    assert named == name.removesuffix("_scale")
    assert said in fault
    json.dumps(result, allow_nan=False)


def test_a_fault_in_the_activations_shows_in_the_outputs(source, sound, tmp_path):
    def coarsen(config):
        config["quantization_config"]["config_groups"]["group_0"]["input_activations"]["num_bits"] = 5

    shutil.copytree(sound[0], tmp_path, dirs_exist_ok=True)
    edit_config(tmp_path, coarsen)
    assert "its output is off" in faults(check(str(source), str(tmp_path), TEXT))[f"{UP}.weight"]


SIZE = {"vocab_size": 280, "hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "head_dim": 16}
HEADS = {"num_attention_heads": 4, "num_key_value_heads": 2}
HYBRID = {
    **{f"linear_{part}_head_dim": 16 for part in ("key", "value")},
    **{f"linear_num_{part}_heads": 4 for part in ("key", "value")},
    "layer_types": ["linear_attention", "full_attention"],
}
MIXTURE = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32}


@pytest.mark.parametrize(
    ("config", "dtype"),
    [
        (lambda: transformers.LlamaConfig(**SIZE, **HEADS, attention_bias=True, tie_word_embeddings=True), "float16"),
        (lambda: transformers.Qwen3_5TextConfig(**SIZE, **HEADS, **HYBRID), "bfloat16"),
    ],
    ids=["tied", "gated-delta-net"],
)
def test_other_models_keep_their_precision(source, tmp_path, config, dtype):
    torch.manual_seed(1)
    shutil.copytree(source, tmp_path / "in")
    transformers.AutoModelForCausalLM.from_config(config(), dtype=dtype).save_pretrained(tmp_path / "in")
    result = converted(tmp_path / "in", tmp_path / "out")
    assert faults(result) == {}
    assert result["kl"] < 0.01
    stored = {tensor.dtype for tensor in load_file(tmp_path / "out" / "model.safetensors").values()}
    assert stored == {torch.int8, getattr(torch, dtype)}


def test_an_adapter_is_merged(source, sound, tmp_path):
    torch.manual_seed(1)
    config = peft.LoraConfig(r=2, target_modules=["up_proj"], init_lora_weights=False, task_type="CAUSAL_LM")
    peft.get_peft_model(transformers.AutoModelForCausalLM.from_pretrained(source), config).save_pretrained(tmp_path)
    assert faults(converted(tmp_path, tmp_path / "out")) == {}
    assert f"{UP}.weight" in faults(check(str(tmp_path), str(sound[0]), TEXT))


def test_fp8_is_expanded(source, tmp_path):
    def to_fp8(tensors):
        for name in [name for name in tensors if "_proj" in name]:
            rows, columns = tensors[name].shape
            blocks = tensors[name].view(rows // 64, 64, columns // 32, 32)
            factors = blocks.abs().amax((1, 3), keepdim=True) / 448
            tensors[f"{name}_scale_inv"] = factors[:, 0, :, 0].contiguous()
            tensors[name] = (blocks / factors).view(rows, columns).to(torch.float8_e4m3fn)

    shutil.copytree(source, tmp_path / "in")
    edit_tensors(tmp_path / "in", to_fp8)
    fp8 = {"quant_method": "fp8", "activation_scheme": "dynamic", "weight_block_size": [64, 32]}
    edit_config(tmp_path / "in", lambda config: config.update(quantization_config=fp8, dtype="bfloat16"))
    assert faults(converted(tmp_path / "in", tmp_path / "out")) == {}
    tensors, original = load_file(tmp_path / "out" / "model.safetensors"), load_file(source / "model.safetensors")
    restored = tensors[f"{UP}.weight"] * tensors[f"{UP}.weight_scale"].float()
    assert torch.dist(restored, original[f"{UP}.weight"]) < 0.05 * restored.norm()


def test_ignored_layers_stay(source, tmp_path):
    result = converted(source, tmp_path, ["down_proj", "layers.1"])
    names = [tensor["name"] for tensor in result["tensors"] if tensor["isInt8"]]
    assert (len(names), faults(result)) == (6, {})
    assert all(".0." in name and "down" not in name for name in names)


def cut_short(folder):
    file = folder / "model.safetensors"
    file.write_bytes(file.read_bytes()[:9000])


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (cut_short, "could not be loaded"),
        (lambda folder: (folder / "config.json").write_text("{"), "could not be loaded"),
        (lambda folder: [file.unlink() for file in folder.glob("tokenizer*")], "tokenizer"),
        (lambda folder: edit_tensors(folder, lambda tensors: tensors.pop(f"{UP}.weight")), f"lacks the tensor {UP}"),
        (lambda folder: edit_tensors(folder, lambda tensors: tensors[f"{UP}.weight"].div_(0)), "is not finite"),
    ],
)
def test_a_damaged_model_is_refused(source, tmp_path, damage, said):
    shutil.copytree(source, tmp_path / "in")
    damage(tmp_path / "in")
    with pytest.raises(InputError, match=said):
        convert(str(tmp_path / "in"), str(tmp_path / "out"), [])


def test_mistakes_are_named(source, sound, tmp_path):
    with pytest.raises(InputError, match="quantised already"):
        convert(str(sound[0]), str(tmp_path), [])
    with pytest.raises(InputError, match="--ignore down names no linear layer"):
        convert(str(source), str(tmp_path), ["down"])
    with pytest.raises(InputError, match="holds no INT8 tensor"):
        check(str(source), str(source), TEXT)
    transformers.Qwen3MoeForCausalLM(transformers.Qwen3MoeConfig(**SIZE, **HEADS, **MIXTURE)).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="mixture of experts"):
        convert(str(tmp_path), str(tmp_path / "out"), [])
