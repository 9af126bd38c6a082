//! The limits on images.

use super::{exceeded, shape};
use crate::cl;
use crate::failure::{Failed, Outcome};
use crate::protocol::events::{Image, ImageFormat};
use crate::protocol::settings::{ImageLimits, Name};

pub fn check(limits: &ImageLimits, image: &Image) -> Outcome<()> {
    if limits.lacks_images {
        return Err(Failed::refused(cl::INVALID_OPERATION, "the device has no images".into()));
    }
    if let Some(limit) = limits.sizes.iter().find(|limit| limit.image_type == image.image_type) {
        for ((&pixels, &largest), side) in image.size.iter().zip(&limit.largest).zip(["width", "height", "depth"]) {
            if let Some(largest) = exceeded(largest, pixels) {
                let reason =
                    format!("the image is {}, but the device allows a {side} of {largest}", shape(&image.size));
                return Err(Failed::refused(cl::INVALID_IMAGE_SIZE, reason));
            }
        }
    }
    let layers = image.layers.unwrap_or(0);
    if let Some(most) = exceeded(limits.layers, layers) {
        let reason = format!("the array has {layers} images, but the device allows {most}");
        return Err(Failed::refused(cl::INVALID_IMAGE_SIZE, reason));
    }
    if let Some(Ok(listed)) = formats(limits, image.image_type, image.access)
        && !listed.contains(&image.format)
    {
        let [order, channel_type] = [image.format.channel_order, image.format.channel_type].map(|it| name(limits, it));
        let reason = format!("the device does not list {order} with {channel_type} for this type of image and access");
        return Err(Failed::refused(cl::IMAGE_FORMAT_NOT_SUPPORTED, reason));
    }
    Ok(())
}

fn name(limits: &ImageLimits, value: u32) -> String {
    let known = limits.names.iter().find(|name| name.value == value);
    known.map_or_else(|| format!("{value:#x}"), |Name { symbol, .. }| symbol.clone())
}

/// The device's answer, or its error. `None` when the report does not say.
pub fn formats(limits: &ImageLimits, image_type: u32, access: u64) -> Option<Result<&[ImageFormat], i32>> {
    if limits.lacks_images {
        return Some(Ok(&[]));
    }
    let answer = limits.formats.iter().find(|answer| answer.image_type == image_type && answer.access == access)?;
    Some(answer.error.map_or(Ok(&answer.formats), Err))
}
