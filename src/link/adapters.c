/* Slots in EEPROM and in flash. */
#include "link.h"

/* The keys in a good slot never differ from the record's, so a write's time says nothing of them.
 */
OUT_OF_LINE int match_eeprom(const tinseal_link_eeprom *memory, uint8_t slot, uint8_t *record,
                             bool is_write)
{
    size_t address = memory->slots[slot];
    for (uint8_t left = TINSEAL_LINK_RECORD_SIZE; left > 0; left--, address++, record++) {
        const int byte = memory->read(memory->context, address);
        if (byte < 0) {
            return TINSEAL_ERR_STORAGE;
        }
        if (!is_write) {
            *record = (uint8_t)byte;
            continue;
        }
        bool differs = (uint8_t)byte != *record;
        DECLASSIFY(differs);
        if (differs && memory->write(memory->context, address, *record)) {
            return TINSEAL_ERR_STORAGE;
        }
    }
    return TINSEAL_OK;
}

int tinseal_link_eeprom_read(void *eeprom, uint8_t slot, uint8_t *record)
{
    return match_eeprom(eeprom, slot, record, false);
}

int tinseal_link_eeprom_write(void *eeprom, uint8_t slot, const uint8_t *record)
{
    return match_eeprom(eeprom, slot, (uint8_t *)record, true);
}

int tinseal_link_flash_read(void *flash, uint8_t slot, uint8_t *record)
{
    const tinseal_link_flash *memory = flash;
    if (memory->read(memory->context, memory->pages[slot], record, TINSEAL_LINK_RECORD_SIZE) != 0) {
        return TINSEAL_ERR_STORAGE;
    }
    return TINSEAL_OK;
}

/*
 * Always erases: a page whose erase was cut short can read as blank and yet not hold data. Nor are
 * records appended to spare the page, since a cut erase could then leave an old one as the last.
 */
int tinseal_link_flash_write(void *flash, uint8_t slot, const uint8_t *record)
{
    const tinseal_link_flash *memory = flash;
    const uint32_t page = memory->pages[slot];
    if (memory->erase(memory->context, page) != 0 ||
        memory->program(memory->context, page, record, TINSEAL_LINK_RECORD_SIZE) != 0) {
        return TINSEAL_ERR_STORAGE;
    }
    return TINSEAL_OK;
}
