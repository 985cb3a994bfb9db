package threemf

import (
	"bufio"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// slicerProject contains the settings that slicers store in the package with the model. The formats are defined by
// Format/3mf.cpp in PrusaSlicer, and by Format/bbs_3mf.cpp in Bambu Studio and OrcaSlicer.
type slicerProject struct {
	objects        map[int]*objectSettings // keyed by object ID in the root part
	filamentColors []string                // hexadecimal colour of each filament; "" if unset
}

type objectSettings struct {
	volumeSettings
	volumes []volumeSettings // PrusaSlicer: ranges of the object's triangles, in ascending order
	parts   []volumeSettings // Bambu Studio: the object's components
}

type volumeSettings struct {
	name            string
	filament        int    // 1-based filament number; 0 inherits the object's filament
	nonPrintingType string // empty for a printed volume

	objectID                    int // for a Bambu Studio part, the ID of the component's object
	firstTriangle, lastTriangle int // for a PrusaSlicer volume, the inclusive range of triangle indices
}

// readSlicerProject reads the PrusaSlicer and Bambu Studio settings files into r.project. An invalid file is ignored,
// with a diagnostic.
func (r *reader) readSlicerProject() {
	for _, settingsFile := range []struct {
		name string
		read func(source.File) error
	}{
		{"Metadata/Slic3r_PE_model.config", r.readObjectSettings},
		{"Metadata/model_settings.config", r.readObjectSettings},
		{"Metadata/Slic3r_PE.config", r.readPrusaColors},
		{"Metadata/project_settings.config", r.readBambuColors},
	} {
		if entry := r.parts.findEntry(settingsFile.name); entry != "" {
			file, err := r.parts.Open(entry)
			if err == nil {
				err = settingsFile.read(file)
			}
			if err != nil {
				r.Report.Add(scene.Violation, entry, fmt.Sprintf("ignored the slicer's settings: %.200v", err))
			}
		}
	}
}

// readObjectSettings reads an XML file in which <config> contains <object> elements, and each <object> contains
// <volume> or <part> elements. An object, a volume and a part may each contain <metadata> elements.
func (r *reader) readObjectSettings(file source.File) error {
	const objectDepth, volumeDepth = 2, 3
	objects := map[int]*objectSettings{}
	var current *objectSettings
	var volume *volumeSettings
	for s := newTagScanner(file); ; {
		t, err := s.readTag()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		if s.depth <= volumeDepth {
			volume = nil
		}
		switch {
		case t.isUnsupported:
		case s.depth <= objectDepth:
			if current = nil; t.name == "object" {
				current = new(objectSettings)
				objects[t.parseIndex("id")] = current
			}
		case current == nil:
		case s.depth == volumeDepth && (t.name == "volume" || t.name == "part"):
			volume = current.addVolume(t)
		case t.name == "metadata" && s.depth == volumeDepth:
			current.applyMetadata(t)
		case t.name == "metadata" && volume != nil:
			volume.applyMetadata(t)
		}
		if err := cmp.Or(t.err, r.src.GetContext().Err(), r.src.Reserve(builder.NodeBytes, "slicer settings")); err != nil {
			return err
		}
	}
	r.project.objects = objects
	for _, o := range objects {
		slices.SortStableFunc(o.volumes, func(a, b volumeSettings) int { return a.firstTriangle - b.firstTriangle })
		if len(o.parts) == 1 { // for a single-part object, Bambu Studio gives the object's filament precedence
			o.filament, o.parts[0].filament = cmp.Or(o.filament, o.parts[0].filament), 0
		}
	}
	return nil
}

func (o *objectSettings) addVolume(t *tag) *volumeSettings {
	volume, list := volumeSettings{nonPrintingType: parseVolumeType(t.getString("subtype"))}, &o.parts
	if len(t.getBytes("firstid")) > 0 {
		volume.firstTriangle, volume.lastTriangle, list = t.parseIndex("firstid"), t.parseIndex("lastid"), &o.volumes
	} else {
		volume.objectID = t.parseIndex("id")
	}
	*list = append(*list, volume)
	return &(*list)[len(*list)-1]
}

func (v *volumeSettings) applyMetadata(t *tag) {
	switch value := t.getString("value"); t.getString("key") {
	case "name":
		v.name = value
	case "extruder":
		filament, _ := strconv.Atoi(value) // an invalid value yields 0, which inherits the filament
		v.filament = max(0, filament)
	case "volume_type", "part_type":
		v.nonPrintingType = parseVolumeType(value)
	case "modifier": // older files have no volume_type
		if value == "1" {
			v.nonPrintingType = cmp.Or(v.nonPrintingType, "modifier")
		}
	}
}

// parseVolumeType returns the description of a non-printing volume type, or "" for any other type.
func parseVolumeType(name string) string {
	switch name {
	case "ParameterModifier", "modifier_part", "1": // "1" is PrusaSlicer's legacy name for a modifier
		return "modifier"
	case "NegativeVolume", "negative_part":
		return "negative volume"
	case "SupportBlocker", "support_blocker":
		return "support blocker"
	case "SupportEnforcer", "support_enforcer":
		return "support enforcer"
	}
	return ""
}

// reportNonPrintingVolumes adds metadata for the volumes of an object that are not drawn.
func (r *reader) reportNonPrintingVolumes(settings *objectSettings) {
	for _, volume := range slices.Concat(settings.volumes, settings.parts) {
		if volume.nonPrintingType != "" {
			r.AddMetadata(volume.nonPrintingType+" (not drawn)", cmp.Or(volume.name, "unnamed"))
		}
	}
}

// readPrusaColors reads lines such as `; extruder_colour = "";#FF8000`. An extruder_colour entry overrides the
// filament_colour entry with the same index.
func (r *reader) readPrusaColors(file source.File) error {
	const maxLineBytes, maxColorCount = 16 << 20, 256
	colors := map[string][]string{"filament_colour": nil, "extruder_colour": nil}
	lines := bufio.NewScanner(io.NewSectionReader(file, 0, file.Size()))
	for lines.Buffer(nil, maxLineBytes); lines.Scan(); {
		key, value, _ := strings.Cut(lines.Text(), "=")
		key = strings.Trim(key, "; ")
		if _, isColorKey := colors[key]; isColorKey {
			colors[key] = strings.SplitN(strings.NewReplacer(`"`, "", " ", "").Replace(value), ";", maxColorCount)
		}
	}
	merged := make([]string, max(len(colors["filament_colour"]), len(colors["extruder_colour"])))
	copy(merged, colors["filament_colour"])
	for i, color := range colors["extruder_colour"] {
		merged[i] = cmp.Or(color, merged[i])
	}
	r.project.filamentColors = merged
	return lines.Err()
}

func (r *reader) readBambuColors(file source.File) error {
	var settings struct {
		Colors []string `json:"filament_colour"`
	}
	const maxFileBytes = 16 << 20
	err := json.UnmarshalRead(io.NewSectionReader(file, 0, min(file.Size(), maxFileBytes)), &settings, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if settings.Colors != nil {
		r.project.filamentColors = settings.Colors
	}
	return err
}

// getFilamentMaterial returns the name and colour for a 1-based filament number. Like the slicers, it uses filament 1
// if the number is 0, or exceeds the length of a non-empty p.filamentColors.
func (p *slicerProject) getFilamentMaterial(filament int) baseMaterial {
	if filament == 0 || filament > len(p.filamentColors) && len(p.filamentColors) > 0 {
		filament = 1
	}
	name := fmt.Sprint("filament ", filament)
	if filament <= len(p.filamentColors) {
		if color, ok := parseHexColor(p.filamentColors[filament-1]); ok {
			color[3] = 255
			return baseMaterial{name, color}
		}
	}
	if filament == 1 {
		return baseMaterial{"default", builder.GetDefaultColor()}
	}
	// Filaments without a colour setting use this palette, so that painted regions remain distinguishable.
	palette := [...]builder.Color{
		{230, 120, 30, 255}, {50, 120, 210, 255}, {70, 170, 80, 255}, {210, 60, 60, 255},
		{235, 205, 60, 255}, {150, 90, 190, 255}, {60, 190, 190, 255}, {130, 90, 60, 255},
	}
	return baseMaterial{name, palette[(filament-2)%len(palette)]}
}
