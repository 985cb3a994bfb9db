package ui

import "orbitviewer/internal/config"

// drawToolsPage draws the comparison panel first while a comparison is active, and otherwise last.
func (u *UI) drawToolsPage() {
	if u.Secondary.Model != nil {
		u.drawComparisonPanel()
	}
	u.drawMeasurePanel()
	u.drawSectionPanel()
	u.DrawHeading("Assembly")
	u.drawOptions("explode", "x-ray")
	if u.Secondary.Model == nil {
		u.drawComparisonPanel()
	}
	u.drawRemainingOptions(config.ToolsGroup, "Other")
}
