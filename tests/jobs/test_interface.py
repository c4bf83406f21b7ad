import pytest

from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.designs.interface import read_interface

BASIC = {"n_bits": "W", "x": "a", "y": "b", "p": "m", "z": "r", "start": "go", "done": "done"}


def test_the_contract_follows_the_parameters():
    constants = {"m0": "- 1/P", "rr": "r**2 mod p", "one": "2^(W + 1) mod p"}
    interface = read_interface(
        "design.interface", BASIC | {"r_exponent": "K * ceil((W + 2) / K)", "constants": constants}
    )
    contract = interface.contract({"W": 255, "K": 17})
    assert (contract.n_bits, contract.r_exponent, contract.constant.powers) == (255, 272, (544, 256))
    assert read_interface("design.interface", interface.model_dump(mode="json")) == interface


def test_a_fixed_modulus_gives_the_width_and_wide_results_do_not_chain():
    contract = read_interface(
        "design.interface", BASIC | {"n_bits": None, "p": None, "modulus": "BLS12_381", "output_bound": 2}
    ).contract({})
    assert (contract.n_bits, contract.r_exponent, contract.modulus.bit_length()) == (381, 381, 381)
    assert not contract.chains


@pytest.mark.parametrize("spelling", ["not rst_n", "~rst_n", "! rst_n"])
def test_an_inverted_control(spelling):
    assert read_interface("design.interface", BASIC | {"reset": spelling}).reset == "not rst_n"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"z": None}, "design.interface.z: this field is required"),
        ({"p": None}, "name the port of the modulus, or give a fixed `modulus`"),
        ({"done": None}, "with `done`, `out_valid` or `latency`"),
        ({"start": None}, "with `start` or `in_valid`"),
        ({"latency": 3}, "is for a design without `done`"),
        ({"latency": 0}, "is for a design without `done`"),
        ({"interval": 1, "hold_start": True}, "does not set its own pace"),
        ({"done": None, "latency": "-1"}, "is not allowed"),
        ({"out_ready": "taken"}, "this needs `out_valid`"),
        ({"serial": ["a"]}, "is no operand, constant or result. Allowed: x, y, p, z"),
        ({"dnoe": "done"}, "Did you mean 'done'?"),
        ({"x": "a); evil"}, "does not name a port"),
        ({"x": "not a"}, "only a control can be"),
        ({"constants": {"mu": "floor(R/p)"}}, "is not a constant that we can compute"),
        ({"n_bits": "WIDTH"}, "uses WIDTH, which `params` does not give as a number. Allowed: W."),
        ({"n_bits": "W / 3"}, "does not come to a whole number"),
        ({"n_bits": "W / 0"}, "does not come to a whole number"),
        ({"n_bits": "W * W * W"}, "comes to 262144. Allowed: 4 to 4096"),
        ({"n_bits": "9 ** 9 ** 9"}, "is not allowed"),
        ({"n_bits": "open('x')"}, "is not allowed"),
        ({"modulus": "p256"}, "has 256 bits, and n_bits is 64"),
    ],
)
def test_bad_interfaces(changes, message):
    with pytest.raises(InvalidInputError) as caught:
        read_interface("design.interface", BASIC | changes).contract({"W": 64})
    assert message in str(caught.value)
