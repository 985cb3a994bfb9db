package config

// ApplyWindowDefaults sets the initial values for a run with a window. It enables each option with IsEnabledInWindow,
// and then applies the values in persisted. It does not change an option for which IsExplicit is true.
// persisted is the result of GetPersistedOptions in an earlier run. Invalid entries are ignored.
func (s *Settings) ApplyWindowDefaults(persisted map[string]string) {
	next := Config{Settings: *s}
	for _, option := range ListOptions() {
		if option.IsEnabledInWindow && !s.IsExplicit(option.Name) {
			_ = option.parseValue(&next, "true") // cannot fail: the option is a Bool
		}
		text, found := persisted[option.Name]
		if restored := next; found && option.IsPersistent() && option.parseValue(&restored, text) == nil {
			if !s.IsExplicit(option.Name) {
				next = restored
			}
			next.persistedOptions = withEntry(next.persistedOptions, option.Name, text)
		}
	}
	*s = next.Settings
}

// GetPersistedOptions returns the option values to save in state.json. These are the valid entries passed to
// ApplyWindowDefaults, updated by each call of Set for a persistent option. Values from flags and the config file are
// not included. The caller must not modify the map.
func (s *Settings) GetPersistedOptions() map[string]string { return s.persistedOptions }
