VERSION ?= 0.2.0
PREFIX ?= /usr/local
FUZZTIME ?= 30s
# WAYLAND=1 builds for Wayland only. The default X11 build also runs under Wayland, through XWayland.
WAYLAND ?=
# Each NAME in IMPORTERS is an executable, cmd/viewer-import-NAME, and a package group of scripts/install-system-packages.
# "make IMPORTERS=" builds a viewer without the formats of these executables.
IMPORTERS ?= $(patsubst cmd/viewer-import-%,%,$(wildcard cmd/viewer-import-*))

export CGO_ENABLED = 1
TAGS := $(if $(filter-out 0,$(WAYLAND)),wayland)
# Open CASCADE 7.8 renamed its libraries, which the occt78 tag selects. DESTEP_Provider.hxx exists from that version on.
export GOFLAGS += $(if $(wildcard $(addsuffix /include/opencascade/DESTEP_Provider.hxx,/usr /usr/local /opt/homebrew)),-tags=occt78)
# Directories are listed too, so that removing a file counts as a change.
SOURCES := go.mod go.sum $(shell find assets cmd internal shaders ! -path '*/testdata/*')
IMPORTER_EXECUTABLES := $(IMPORTERS:%=viewer-import-%)
EXECUTABLES := viewer $(IMPORTER_EXECUTABLES)
SETTINGS := build/settings-$(VERSION)-$(TAGS)

.PHONY: all run test race lint accept bench fuzz generate screenshot install uninstall package clean
.DELETE_ON_ERROR:

# The all target builds every file that install copies, so that "sudo make install" does not run Go as root.
all: $(EXECUTABLES) build/manual/viewer.1 build/licences.txt

viewer: $(SOURCES) $(SETTINGS)
	@scripts/install-system-packages build $(TAGS)
	go build -tags '$(TAGS)' -ldflags '-s -w -X main.version=$(VERSION)' -o $@ ./cmd/viewer
	@touch $@

$(IMPORTER_EXECUTABLES): viewer-import-%: $(SOURCES)
	@scripts/install-system-packages build $*
	go build -ldflags '-s -w' -o $@ ./cmd/$@
	@touch $@

$(SETTINGS):
	@mkdir -p build && rm -f build/settings-* && touch $@

build/manual/viewer.1: viewer
	go run ./internal/config/gendocs -version $(VERSION) -installed $(@D)

build/licences.txt: viewer scripts/print-licences
	scripts/print-licences '$(TAGS)' > $@

run: $(EXECUTABLES)
	@scripts/run-viewer "$$MODEL"

test:
	@scripts/install-system-packages build $(IMPORTERS) test
	go test ./...

# The tests under cmd are excluded: they run the viewer as a separate process, which is built without the race detector.
# checkptr is disabled for cimgui-go, which passes an integer to C as a pointer.
race:
	@scripts/install-system-packages build $(IMPORTERS) test
	go test -race -gcflags='github.com/AllenDang/cimgui-go/...=-d=checkptr=0' ./internal/...

lint:
	@scripts/install-system-packages build $(IMPORTERS) wayland
	@unformatted=$$(gofmt -l assets cmd internal shaders) && test -z "$$unformatted" || { echo "Run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	go vet -tags wayland ./internal/platform/window
	scripts/cross-compile
	for system in windows darwin; do GOOS=$$system CGO_ENABLED=0 go vet ./internal/format/external/child || exit; done
	GOOS=windows CGO_ENABLED=0 go vet internal/format/external/process_windows.go
	go tool staticcheck ./...

accept: $(EXECUTABLES)
	@scripts/install-system-packages test acceptance
	scripts/run-acceptance-suites

# PARTS, SEED, SCALE and ONLY select the benchmarks and their inputs; scripts/run-benchmarks describes them.
bench: $(EXECUTABLES)
	scripts/run-benchmarks $(PARTS)

fuzz:
	@scripts/install-system-packages build $(IMPORTERS)
	scripts/run-fuzz-targets $(FUZZTIME)

generate:
	go generate ./...

screenshot: viewer
	scripts/render-readme-images

install: all
	scripts/install install '$(PREFIX)' '$(DESTDIR)'

uninstall:
	scripts/install uninstall '$(PREFIX)' '$(DESTDIR)'

package: all
	@scripts/install-system-packages package
	scripts/build-deb $(VERSION) '$(TAGS)'

clean:
	rm -rf viewer viewer-import-* build
