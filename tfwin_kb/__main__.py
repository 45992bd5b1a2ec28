from tfwin_kb.cli import main

if __name__ == "__main__":
    main(prog_name="tfwin-kb")
