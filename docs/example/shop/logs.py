import logging


def make_logger(area):
    return logging.getLogger(f"shop.{area}")


logger = make_logger("main")
