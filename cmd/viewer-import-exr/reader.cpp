#include "reader.h"

#include <ImfChannelList.h>
#include <ImfChromaticities.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

// max_tile_size is the maximum tile width and height, in pixels. It limits memory use, because OpenEXR buffers a whole
// row of tiles.
constexpr int max_tile_size = 2048;

class MemoryStream : public Imf::IStream {
public:
	MemoryStream(const void *data, size_t size) : IStream("panorama"), data(static_cast<const char *>(data)), byte_count(size) {}

	bool read(char destination[], int count) override {
		if (count < 0 || offset > byte_count || uint64_t(count) > byte_count - offset) throw std::runtime_error("image data is truncated");
		std::memcpy(destination, data + offset, count);
		offset += count;
		return offset < byte_count;
	}
	uint64_t tellg() override { return offset; }
	void seekg(uint64_t position) override { offset = position; }

private:
	const char *data;
	uint64_t byte_count, offset = 0;
};

// select_channels returns the names of the red, green and blue channels, or of one grey channel.
std::vector<std::string> select_channels(const Imf::ChannelList &channels) {
	std::set<std::string> layers;
	channels.layers(layers);
	// The order of preference is the unnamed layer, Blender's "Combined" layer (the final image), then the other
	// layers.
	std::vector<std::string> prefixes{""};
	for (const std::string &layer : layers) {
		prefixes.insert(layer.find("Combined") != std::string::npos ? prefixes.begin() + 1 : prefixes.end(), layer + ".");
	}
	for (const std::string &prefix : prefixes) {
		std::vector<std::string> names{prefix + "R", prefix + "G", prefix + "B"};
		const auto count = std::count_if(names.begin(), names.end(), [&](const std::string &name) { return channels.findChannel(name); });
		if (count >= 2) return names; // OpenEXR fills a missing channel with 0
		if (channels.findChannel(prefix + "Y")) return {prefix + "Y"};
	}
	auto channel = channels.begin();
	if (channel != channels.end() && ++channels.begin() == channels.end()) return {channel.name()};
	throw std::runtime_error("the image has no R, G and B channels, and no Y channel");
}

// compute_rec709_matrix returns the conversion from the primaries of source to Rec. 709. It includes a Bradford
// chromatic adaptation, so that neutral colours remain neutral if the white point of source is not D65, as in ACES.
Imath::M44f compute_rec709_matrix(const Imf::Chromaticities &source) {
	const Imath::M44f xyz_to_cone(0.8951f, -0.7502f, 0.0389f, 0, 0.2664f, 1.7135f, -0.0685f, 0, -0.1614f, 0.0367f, 1.0296f, 0, 0, 0, 0, 1);
	const Imath::M44f source_to_cone = Imf::RGBtoXYZ(source, 1) * xyz_to_cone, rec709_to_cone = Imf::RGBtoXYZ(Imf::Chromaticities(), 1) * xyz_to_cone;
	const Imath::V3f white(1);
	return source_to_cone * Imath::M44f().setScale((white * rec709_to_cone) / (white * source_to_cone)) * rec709_to_cone.inverse();
}

// catch_exception calls function, and returns the message of the exception that it throws, or null.
template <typename Function> const char *catch_exception(Function function) {
	try {
		function();
		return nullptr;
	} catch (const std::exception &exception) {
		return (new std::string(exception.what()))->c_str();
	}
}

} // namespace

struct exr_reader {
	MemoryStream stream;
	// Exactly one of file and chroma_file is set. RgbaInputFile reconstructs RGB from luminance and chroma, but is
	// limited to 16-bit floats.
	std::unique_ptr<Imf::InputFile> file;
	std::unique_ptr<Imf::RgbaInputFile> chroma_file;
	std::vector<std::string> channel_names;
	Imath::Box2i data_window, image_window;
	std::optional<Imath::M44f> to_rec709;
	std::vector<Imath::V3f> colors; // the pixels of the current strip, at the full width of the data window

	exr_reader(const void *data, size_t size) : stream(data, size), file(std::make_unique<Imf::InputFile>(stream)) {
		const Imf::Header header = file->header();
		if (header.hasType() && Imf::isDeepData(header.type())) throw std::runtime_error("deep images are not supported");
		if (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE) {
			throw std::runtime_error("cube maps are not supported; convert the file with \"exrenvmap -l in.exr out.exr\"");
		}
		// An OpenEXR environment map covers the data window. Any other image covers the display window.
		data_window = header.dataWindow();
		image_window = Imf::hasEnvmap(header) ? data_window : header.displayWindow();
		if (Imf::hasChromaticities(header) && Imf::chromaticities(header) != Imf::Chromaticities()) {
			to_rec709 = compute_rec709_matrix(Imf::chromaticities(header));
		}
		channel_names = select_channels(header.channels());
		if (channel_names[0] == "Y" && header.channels().findChannel("RY")) {
			file.reset();
			stream.seekg(0);
			chroma_file = std::make_unique<Imf::RgbaInputFile>(stream);
		}
	}

	void read_channels(const Imath::Box2i &window, size_t width) {
		Imf::FrameBuffer frame_buffer;
		for (size_t i = 0; i < channel_names.size(); i++) {
			frame_buffer.insert(channel_names[i], Imf::Slice::Make(Imf::FLOAT, &colors[0][i], window, sizeof colors[0], width * sizeof colors[0]));
		}
		file->setFrameBuffer(frame_buffer);
		file->readPixels(window.min.y, window.max.y);
		if (channel_names.size() == 1) {
			for (Imath::V3f &color : colors) color = Imath::V3f(color.x);
		}
	}

	void read_luminance_chroma(const Imath::Box2i &window, size_t width) {
		std::vector<Imf::Rgba> texels(colors.size());
		chroma_file->setFrameBuffer(Imf::ComputeBasePointer(texels.data(), window), 1, width);
		chroma_file->readPixels(window.min.y, window.max.y);
		std::transform(texels.begin(), texels.end(), colors.begin(), [](Imf::Rgba texel) { return Imath::V3f(texel.r, texel.g, texel.b); });
	}

	// convert_primaries converts color to Rec. 709. If a channel is not finite, it returns color unchanged, because the
	// matrix would propagate the non-finite value to the other channels.
	Imath::V3f convert_primaries(Imath::V3f color) const {
		if (to_rec709 && std::isfinite(color.x + color.y + color.z)) to_rec709->multDirMatrix(Imath::V3f(color), color);
		return color;
	}

	void read_rows(int first_row, int row_count, Imath::V3f *destination) {
		const int top = image_window.min.y + first_row;
		const Imath::Box2i window({data_window.min.x, std::max(top, data_window.min.y)}, {data_window.max.x, std::min(top + row_count - 1, data_window.max.y)});
		if (window.isEmpty()) return;
		const size_t width = window.size().x + 1, image_width = image_window.size().x + 1;
		colors.resize(width * (window.size().y + 1));
		file ? read_channels(window, width) : read_luminance_chroma(window, width);
		const int left = std::max(window.min.x, image_window.min.x), right = std::min(window.max.x, image_window.max.x);
		for (int y = window.min.y; y <= window.max.y; y++) {
			for (int x = left; x <= right; x++) {
				destination[(y - top) * image_width + (x - image_window.min.x)] = convert_primaries(colors[(y - window.min.y) * width + (x - window.min.x)]);
			}
		}
	}
};

const char *exr_open(const void *data, size_t size, int max_dimension, int thread_count, exr_reader **reader, int *width, int *height) {
	return catch_exception([&] {
		Imf::Header::setMaxImageSize(max_dimension, max_dimension);
		Imf::Header::setMaxTileSize(max_tile_size, max_tile_size);
		Imf::setGlobalThreadCount(thread_count);
		*reader = new exr_reader(data, size);
		*width = (*reader)->image_window.size().x + 1;
		*height = (*reader)->image_window.size().y + 1;
	});
}

const char *exr_read_rows(exr_reader *reader, int first_row, int row_count, float *rgb) {
	return catch_exception([&] { reader->read_rows(first_row, row_count, reinterpret_cast<Imath::V3f *>(rgb)); });
}
