//! The options that the QNN delegate starts with: `QnnExecuTorchOptions`, in ExecuTorch's
//! `qc_compiler_spec.fbs`. All but the target and the [`Options`] are what ExecuTorch's own export
//! gives by default.

use qnnspec_graph::vocab::{DelegateLayout, PerformanceMode, Precision, Soc};

use super::format::{PRECISION_FP16, PRECISION_QUANTIZED};
use super::table::{Builder, Field, Table};
use crate::Product;

const BACKEND_HTP: Field = Field::U32(2);
const LOG_ERRORS: Field = Field::U32(1);

/// What a product chooses.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Options {
    pub layout: DelegateLayout,
    pub performance_mode: PerformanceMode,
    pub shared_buffers: bool,
}

impl Options {
    pub fn of(product: &Product) -> Self {
        Self {
            layout: product.executorch.map(|release| release.layout).unwrap_or_default(),
            performance_mode: product.performance_mode,
            shared_buffers: product.shared_buffers,
        }
    }
}

/// The runtime reads strings and lists without asking if they are there, so empty ones are written.
pub(super) fn encode(
    soc: &Soc,
    precision: Precision,
    options: Options,
    graphs: &[&str],
) -> Vec<u8> {
    let mut b = Builder::default();
    let (soc_info, backend_options) =
        (soc_info(&mut b, soc), backend_options(&mut b, precision, options));
    let (no_path, no_packages) = (b.string(""), b.vector::<Table>(&[]));
    let op_package_options = b.table(&[no_packages]);
    let mut fields = vec![
        soc_info.into(),
        backend_options.into(),
        no_path, // library_path
        LOG_ERRORS,
        Field::Default, // online_prepare
        Field::Default, // dump_intermediate_outputs
        Field::Default, // profile_level
        if options.shared_buffers { Field::TRUE } else { Field::Default },
        Field::Default, // is_from_context_binary, which would stop it sorting inputs by number
        Field::Default, // saver
        no_path,        // saver_output_dir
        op_package_options.into(),
    ];
    if options.layout == DelegateLayout::V1_0 {
        fields.insert(2, b.strings(graphs)); // graph_name
    }
    let root = b.table(&fields);
    b.finish(root, None)
}

/// The schema's enums have QNN's own numbers and the runtime hands them on, so a SoC or an arch
/// that the schema lacks works too.
fn soc_info(b: &mut Builder, soc: &Soc) -> Table {
    let vtcm_mb = soc.vtcm_mb.map_or(Field::Default, Field::U32);
    let htp_info = b.table(&[Field::U32(soc.htp_arch.0), vtcm_mb]);
    b.table(&[Field::U32(soc.soc_model), htp_info.into()])
}

fn backend_options(b: &mut Builder, precision: Precision, options: Options) -> Table {
    let mut fields = vec![
        Field::Default, // max_sf_buf_size
        Field::U32(options.performance_mode as u32),
        Field::U32(if precision.is_quantized() { PRECISION_QUANTIZED } else { PRECISION_FP16 }),
        Field::Default, // pd_session: unsigned
        Field::TRUE,    // use_conv_hmx
        Field::Default, // use_dlbc
        Field::TRUE,    // use_fold_relu
    ];
    if options.layout == DelegateLayout::V1_0 {
        fields.insert(4, b.string("")); // skel_library_dir
    }
    let htp_options = b.table(&fields);
    b.table(&[BACKEND_HTP, htp_options.into()])
}
