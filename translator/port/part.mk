PORT_OBJECTS := $(call objects,translator/port/*.c)
SDK_STAND_INS := $(patsubst translator/port/%,$(BUILD)/share/adsm/%,$(wildcard translator/port/sdk/*))
PRODUCTS += $(SDK_STAND_INS)

$(SDK_STAND_INS): $(BUILD)/share/adsm/%: translator/port/%
	@mkdir -p $(@D)
	cp $< $@
