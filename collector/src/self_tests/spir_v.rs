//! The SPIR-V module of the test that loads one.

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Error};
use rspirv::spirv::{AddressingModel, Capability, ExecutionModel, FunctionControl, MemoryModel, StorageClass};
use shared::catalogue::Key;
use shared::report::{Device, Subject};

/// What the module does.
pub const EQUIVALENT: &str = "kernel void spir_v(global uint *value) {\n    *value = 3 * *value + 1;\n}\n";

pub fn module(device: &Device) -> Vec<u8> {
    let has_32_bit_addresses = device.number(Key::CL_DEVICE_ADDRESS_BITS) == Some(32);
    let addressing = if has_32_bit_addresses { AddressingModel::Physical32 } else { AddressingModel::Physical64 };
    let words = assemble(addressing).expect("the instructions below are in a valid order");
    bytemuck::cast_slice(&words).into()
}

fn assemble(addressing: AddressingModel) -> Result<Vec<u32>, Error> {
    let mut builder = Builder::new();
    builder.set_version(1, 0);
    builder.capability(Capability::Addresses);
    builder.capability(Capability::Kernel);
    builder.memory_model(addressing, MemoryModel::OpenCL);

    let void = builder.type_void();
    let uint = builder.type_int(32, 0);
    let pointer = builder.type_pointer(None, StorageClass::CrossWorkgroup, uint);
    let signature = builder.type_function(void, [pointer]);
    let one = builder.constant_bit32(uint, 1);
    let three = builder.constant_bit32(uint, 3);

    let kernel = builder.begin_function(void, None, FunctionControl::NONE, signature)?;
    let value = builder.function_parameter(pointer)?;
    builder.begin_block(None)?;
    let loaded = builder.load(uint, None, value, None, [])?;
    let tripled = builder.i_mul(uint, None, loaded, three)?;
    let result = builder.i_add(uint, None, tripled, one)?;
    builder.store(value, result, None, [])?;
    builder.ret()?;
    builder.end_function()?;
    builder.entry_point(ExecutionModel::Kernel, kernel, "spir_v", []);
    Ok(builder.module().assemble())
}
