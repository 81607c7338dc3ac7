'''Pending: ruff stays away, but broken logging calls are still reported.'''
import os, sys
from shop.logs import make_logger

class Stock:
    def __init__(self, capacity):
        self.log = make_logger('stock')
        self.capacity = capacity

    def load(self, rows):
        self.log.info('rows:', len(rows))
        used = 100*len(rows)//self.capacity
        if used>90: self.log.warning('the shelves are %d% full', used)
