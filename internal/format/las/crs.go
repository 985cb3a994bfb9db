package las

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"orbitviewer/internal/format/source"
)

// coordinateSystem contains the properties of a coordinate reference system (CRS) that the importer uses.
type coordinateSystem struct {
	name                         string
	isGeographic                 bool    // X and Y are the longitude and latitude, in degrees
	horizontalUnit, verticalUnit float64 // metres per unit; 0 if not declared
}

const (
	// These IDs identify the records that contain GeoTIFF keys and well-known text (WKT).
	geoKeyRecordID, wktRecordID = 34735, 2112

	maxRecordCount    = 1024 // maximum number of records searched in each list: VLRs and extended VLRs
	maxCRSRecordBytes = 64 << 10
)

// readCoordinateSystem returns the CRS from the variable length records (VLRs) and the extended VLRs. An invalid record
// ends the search without an error, because the points can be read without a CRS. WKT takes precedence over GeoTIFF
// keys.
func readCoordinateSystem(file source.File, h *header) (crs coordinateSystem) {
	bodies := map[uint16][]byte{}
	collectCRSRecords(bodies, file, uint64(h.HeaderBytes), uint64(h.PointOffset), h.VLRCount, 2)
	collectCRSRecords(bodies, file, h.EVLROffset, uint64(file.Size()), h.EVLRCount, 8)
	if wkt := decodeString(bodies[wktRecordID]); strings.Contains(wkt, "[") {
		return parseWKT(wkt)
	}
	return parseGeoKeys(bodies[geoKeyRecordID])
}

// collectCRSRecords searches the byte range [offset, endOffset) of file for GeoTIFF and WKT records. It stores their
// content in bodies, keyed by record ID. lengthBytes is the size of the length field in a record's header.
func collectCRSRecords(bodies map[uint16][]byte, file source.File, offset, endOffset uint64, recordCount uint32, lengthBytes int) {
	const userOffset, idOffset, lengthOffset, descriptionBytes = 2, 18, 20, 32
	recordHeader := make([]byte, lengthOffset+lengthBytes+descriptionBytes)
	for range min(recordCount, maxRecordCount) {
		if offset > endOffset || endOffset-offset < uint64(len(recordHeader)) {
			return
		}
		if _, err := file.ReadAt(recordHeader, int64(offset)); err != nil {
			return
		}
		var lengthField [8]byte
		copy(lengthField[:lengthBytes], recordHeader[lengthOffset:])
		length, id := binary.LittleEndian.Uint64(lengthField[:]), binary.LittleEndian.Uint16(recordHeader[idOffset:])
		if offset += uint64(len(recordHeader)); length > endOffset-offset {
			return
		}
		if decodeString(recordHeader[userOffset:idOffset]) == "LASF_Projection" && (id == geoKeyRecordID || id == wktRecordID) && length <= maxCRSRecordBytes {
			bodies[id] = make([]byte, length)
			if _, err := file.ReadAt(bodies[id], int64(offset)); err != nil {
				return
			}
		}
		offset += length
	}
}

// parseGeoKeys parses a GeoKeyDirectoryTag (GeoTIFF 1.0, section 2.4).
func parseGeoKeys(directory []byte) (crs coordinateSystem) {
	const (
		entryBytes                                     = 8
		modelTypeKey, geographicKey, projectedKey      = 1024, 2048, 3072
		horizontalUnitKey, verticalUnitKey             = 3076, 4099
		geographicModel, minEPSGCode, userDefinedValue = 2, 1024, 32767
	)
	values := map[uint16]uint16{}
	for entry := range slices.Chunk(directory[min(entryBytes, len(directory)):], entryBytes) {
		if len(entry) == entryBytes && binary.LittleEndian.Uint16(entry[2:]) == 0 { // a TIFFTagLocation of 0 means that the entry contains the value
			values[binary.LittleEndian.Uint16(entry)] = binary.LittleEndian.Uint16(entry[6:])
		}
	}
	unitsByCode := map[uint16]float64{9001: 1, 9002: 0.3048, 9003: 1200.0 / 3937} // metre, foot, US survey foot
	crs.horizontalUnit, crs.verticalUnit = unitsByCode[values[horizontalUnitKey]], unitsByCode[values[verticalUnitKey]]
	code := values[projectedKey]
	if crs.isGeographic = values[modelTypeKey] == geographicModel && code == 0; crs.isGeographic {
		code = values[geographicKey]
	}
	if code >= minEPSGCode && code < userDefinedValue {
		crs.name = fmt.Sprintf("EPSG:%d", code)
	}
	return crs
}

var (
	wktNamePattern      = regexp.MustCompile(`"([^"]*)"`)
	wktVerticalPattern  = regexp.MustCompile(`\bVERT(_CS|CS|CRS)\s*\[`)
	wktProjectedPattern = regexp.MustCompile(`\b(PROJ(CS|CRS)|GEOCCS|LOCAL_CS|ENGCRS|Cartesian)\b`)
	wktUnitPattern      = regexp.MustCompile(`\b(?:LENGTH)?UNIT\s*\[\s*"[^"]*"\s*,\s*([-+.\deE]+)`)
)

// parseWKT parses well-known text of version 1 or 2. In both versions, the last length unit of a CRS is the unit of its
// axes.
func parseWKT(wkt string) (crs coordinateSystem) {
	if match := wktNamePattern.FindStringSubmatch(wkt); match != nil {
		crs.name = match[1]
	}
	horizontal := wkt
	if location := wktVerticalPattern.FindStringIndex(wkt); location != nil {
		horizontal, crs.verticalUnit = wkt[:location[0]], findLastUnit(wkt[location[0]:])
	}
	if wktProjectedPattern.MatchString(horizontal) {
		crs.horizontalUnit = findLastUnit(horizontal)
	} else {
		crs.isGeographic = strings.Contains(horizontal, "GEOG") || strings.Contains(horizontal, "GEODCRS")
	}
	return crs
}

// findLastUnit returns the metres per unit of the last UNIT or LENGTHUNIT element in wkt. It returns 0 if there is no
// such element, or if the value is outside [minUnit, maxUnit].
func findLastUnit(wkt string) float64 {
	const minUnit, maxUnit = 1e-6, 1e4
	if matches := wktUnitPattern.FindAllStringSubmatch(wkt, -1); matches != nil {
		if unit, _ := strconv.ParseFloat(matches[len(matches)-1][1], 64); unit >= minUnit && unit <= maxUnit {
			return unit
		}
	}
	return 0
}
