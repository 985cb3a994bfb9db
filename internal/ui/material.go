package ui

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/base/srgb"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

func (u *UI) drawMaterialProperties(material *scene.Material, index int) {
	u.drawNamedHeading(fmt.Sprint("Material ", index), material.Name)
	u.drawColorProperty("Base color", material.BaseColor[:])
	hasFeature := func(features scene.MaterialFeatures) bool { return material.Features&features != 0 }
	drawFactor := func(isShown bool, name string, values ...float32) {
		if isShown {
			u.DrawProperty(name, humanize.FormatNumbers(" to ", values...))
		}
	}
	drawColor := func(isShown bool, name string, color [3]float32) {
		if isShown {
			u.drawColorProperty(name, color[:])
		}
	}
	if hasFeature(scene.Unlit) {
		u.DrawProperty("Shading", "unlit")
	}
	drawFactor(!hasFeature(scene.Unlit|scene.SpecularGlossiness), "Metallic", material.Metallic)
	drawFactor(!hasFeature(scene.Unlit|scene.SpecularGlossiness), "Roughness", material.Roughness)
	drawFactor(hasFeature(scene.SpecularGlossiness), "Glossiness", material.Glossiness)
	alphaModes := [...]string{scene.Opaque: "opaque", scene.Mask: "mask at " + humanize.FormatNumbers("", material.AlphaCutoff), scene.Blend: "blend"}
	u.DrawProperty("Alpha", alphaModes[material.AlphaMode])
	u.DrawProperty("Sides", widget.SelectIf(material.DoubleSided, "both", "front only"))
	drawColor(material.Emissive != [3]float32{}, "Emission", material.Emissive)
	drawFactor(material.EmissiveStrength != 1, "Emission strength", material.EmissiveStrength)
	drawFactor(material.NormalScale != 1, "Normal scale", material.NormalScale)
	drawFactor(material.OcclusionStrength != 1, "Occlusion strength", material.OcclusionStrength)
	drawFactor(material.IOR != 1.5, "Refractive index", material.IOR)
	drawFactor(hasFeature(scene.Specular), "Specular", material.Specular)
	drawColor(hasFeature(scene.Specular|scene.SpecularGlossiness), "Specular color", material.SpecularColor)
	drawFactor(hasFeature(scene.Clearcoat), "Clearcoat", material.Clearcoat)
	drawFactor(hasFeature(scene.Clearcoat), "Clearcoat roughness", material.ClearcoatRoughness)
	drawColor(hasFeature(scene.Sheen), "Sheen color", material.SheenColor)
	drawFactor(hasFeature(scene.Sheen), "Sheen roughness", material.SheenRoughness)
	drawFactor(hasFeature(scene.Transmission), "Transmission", material.Transmission)
	drawFactor(hasFeature(scene.Volume), "Thickness", material.Thickness)
	drawFactor(hasFeature(scene.Volume) && material.AttenuationDistance > 0, "Attenuation distance", material.AttenuationDistance)
	drawColor(hasFeature(scene.Volume), "Attenuation color", material.AttenuationColor)
	drawFactor(hasFeature(scene.Dispersion), "Dispersion", material.Dispersion)
	drawFactor(hasFeature(scene.DiffuseTransmission), "Diffuse transmission", material.DiffuseTransmission)
	drawColor(hasFeature(scene.DiffuseTransmission), "Transmitted color", material.DiffuseTransmissionColor)
	drawFactor(hasFeature(scene.Iridescence), "Iridescence", material.Iridescence)
	drawFactor(hasFeature(scene.Iridescence), "Film index", material.IridescenceIOR)
	drawFactor(hasFeature(scene.Iridescence), "Film thickness, nm", material.IridescenceThicknessMin, material.IridescenceThicknessMax)
	drawFactor(hasFeature(scene.Anisotropy), "Anisotropy", material.Anisotropy)
	drawFactor(hasFeature(scene.Anisotropy), "Anisotropy rotation", material.AnisotropyRotation)
	u.drawExtras(material.Extras)
	for slot, texture := range &material.Textures {
		if texture.Image != scene.None {
			imgui.PushIDInt(int32(slot))
			u.drawImageRow(texture.Image, fmt.Sprint(scene.Slot(slot), ", UV ", texture.UVSet))
			imgui.PopID()
		}
	}
}

// drawColorProperty draws the components of a linear RGB or RGBA colour, with an sRGB swatch.
func (u *UI) drawColorProperty(name string, linear []float32) {
	var encoded [3]float64
	rounded := make([]float64, len(linear))
	for i, value := range linear {
		if rounded[i] = roundToHundredths(float64(value)); i < len(encoded) {
			encoded[i] = srgb.Encode(float64(min(max(value, 0), 1)))
		}
	}
	u.DrawProperty(name, humanize.FormatNumbers(",  ", rounded...))
	swatch := widget.NewSizedRect(imgui.ItemRectMin().Sub(u.ToPixelVec2(20, -1)), u.ToPixelVec2(14, 14))
	widget.FillBorderedRect(swatch, widget.NewOpaqueColor(encoded), widget.ActiveColor, u.ToPixels(3))
}
